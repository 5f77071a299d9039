#include "fsee/terms/variable.hpp"

#include "fsee/terms/constants.hpp"
#include "sum_problems.hpp"

using namespace fsee;

namespace {

Columns functions_of(const Frame& frame, Shape shape) {
  const Columns design = design_of(frame, {frame.term({0}, shape)});
  return {design.begin() + 1, design.end()};
}

// In ascending order.
Column cubes(size_t rows) {
  return column_of(rows, [](size_t r) { return std::pow(r + 0.5, 3); });
}

}  // namespace

TEST_CASE("a real column's shapes are its standard score, its rank, and hats on the rank") {
  const Frame frame({cubes(17)});
  const Column line = functions_of(frame, Shape::kLine)[0];
  CHECK(naive_correlation(line, frame.x[0]) == about(1, 1e-6));
  CHECK(naive_dot(line, Column(17, 1)) == about(0));
  CHECK(naive_dot(line, line) == about(17));
  CHECK(functions_of(frame, Shape::kParabola)[1][3] == about(line[3] * line[3]));
  const Column ranks = column_of(17, [](size_t r) { return r / 8.0 - 1; });
  CHECK(functions_of(frame, Shape::kRank) == Columns{ranks});
  CHECK(functions_of(frame, Shape::kStep) ==
        Columns{column_of(17, [](size_t r) { return r < 8 ? -0.5 : 0.5; })});
  Columns hats;
  for (const double knot : {-2, -1, 1, 2}) {
    hats.push_back(
        column_of(17, [&](size_t r) { return std::max(0.0, 1 - std::abs(2 * ranks[r] - knot)); }));
  }
  CHECK(functions_of(frame, Shape::kCurve4) == hats);
  CHECK(frame.variables[0].first_function(Shape::kLine) == line);
  CHECK(frame.variables[0].first_function(Shape::kRank) == ranks);
}

TEST_CASE("a shape contains another exactly if its functions can fit the other's") {
  const Frame frame({cubes(40)});
  for (int i = 0; i <= static_cast<int>(Shape::kCurve16); ++i) {
    const Columns design = design_of(frame, {frame.term({0}, Shape(i))});
    for (int j = 0; j <= static_cast<int>(Shape::kCurve16); ++j) {
      INFO(i, " and ", j);
      const Column part = functions_of(frame, Shape(j)).back();
      CHECK(contains(Shape(i), Shape(j)) == (naive_fit(design, part).deviance < 1e-8));
    }
    CHECK(contains(Shape::kLevels, Shape(i)));
  }
}

TEST_CASE("a missing number is the median, with an indicator") {
  const Frame frame({{1.5, NAN, 2.5, 90.5}});
  for (const Shape shape : {Shape::kLine, Shape::kParabola, Shape::kRank, Shape::kCurve2}) {
    Columns functions = functions_of(frame, shape);
    CHECK(functions.back() == Column{0, 1, 0, 0});
    functions.pop_back();
    for (const Column& function : functions) CHECK(function[1] == function[2]);
  }
  CHECK(frame.variables[0].coarse(2) == std::vector<Code>{0, 2, 1, 1});
}

TEST_CASE("a line survives the ends of the range of doubles, and a constant is zero") {
  for (const double size : {1.7e308, 1e-300}) {
    const Column line = Variable(Column{-size, 0, size}).first_function(Shape::kLine);
    CHECK(largest_gap(line, Column{-std::sqrt(1.5), 0, std::sqrt(1.5)}) < 1e-6);
  }
  for (const Shape shape : {Shape::kLine, Shape::kRank}) {
    CHECK(Variable(Column{7, 7}).first_function(shape) == Column(2));
    CHECK(Variable(Column{NAN, NAN}).first_function(shape) == Column(2));
  }
}

TEST_CASE("a common value takes only a little of the ranks") {
  const Column values = column_of(100, [](size_t r) { return r < 80 ? 0 : r; });
  const Column ranks = Variable(values).first_function(Shape::kRank);
  const double first_gap = (terms::kWidestTie * 100 + 1) / 2;
  CHECK(ranks[0] == -1);
  CHECK(ranks[80] == about(2 * first_gap / (first_gap + 19) - 1));
  CHECK(ranks[99] == 1);
}

TEST_CASE("labels have an indicator for each but the commonest, and rare ones share one") {
  const Frame frame({{0, 3, 3, 1, 3, 1}});
  CHECK_FALSE(frame.variables[0].ordered());
  CHECK(frame.variables[0].values() == 3);
  CHECK(functions_of(frame, Shape::kLine) == Columns{{0, 0, 0, 1, 0, 1}, {1, 0, 0, 0, 0, 0}});
  CHECK(functions_of(Frame({{2, 2}}), Shape::kLine).empty());
  const Frame rare({column_of(60, [](size_t r) { return r < 30 ? r % 3 : r; })});
  const Columns indicators = functions_of(rare, Shape::kLevels);
  REQUIRE(indicators.size() == 3);
  CHECK(indicators[2] == column_of(60, [](size_t r) { return r >= 30; }));
}

TEST_CASE("columns of many labels share a number of indicators") {
  const Column labels = column_of(1000, [](size_t r) { return r % 100; });
  const Frame one({labels});
  CHECK(one.variables[0].width(Shape::kLevels) == 99);
  CHECK_FALSE(one.variables[0].has_too_many_labels());
  const Frame ten(Columns(10, labels));
  CHECK(ten.variables[0].width(Shape::kLevels) == terms::kMostLabels);
  CHECK(ten.variables[0].has_too_many_labels());
}

TEST_CASE("shapes that would saturate a column with few values are its levels") {
  const Frame frame({{0, 1, 0, 1, 0}, {0, 1, 2, 1, 0}, {0, 1, 2, 3, 4}, cubes(5)}, {0}, {0, 1, 2});
  CHECK(frame.variables[0].resolve(Shape::kLine) == Shape::kLevels);
  CHECK(frame.variables[1].resolve(Shape::kLine) == Shape::kLine);
  CHECK(frame.variables[1].resolve(Shape::kParabola) == Shape::kLevels);
  CHECK(frame.variables[2].resolve(Shape::kCurve2) == Shape::kCurve2);
  CHECK(frame.variables[2].resolve(Shape::kCurve4) == Shape::kLevels);
  CHECK(frame.variables[3].resolve(Shape::kLevels) == Shape::kCurve16);
}

TEST_CASE("an ordered column reads the same by code as by row") {
  Random random(1);
  const Frame frame({random_labels(9, 300, random)}, {0}, {0});
  for (const Shape shape : {Shape::kLine, Shape::kRank}) {
    CHECK(largest_gap(frame.variables[0].first_function(shape),
                      Variable(frame.x[0]).first_function(shape)) < 1e-6);
  }
}

TEST_CASE("coarse codes are halves, thirds, or the commonest labels") {
  const Frame frame({cubes(6), {4, 4, 0, 1, 2, 3}});
  CHECK(frame.variables[0].coarse(2) == std::vector<Code>{0, 0, 0, 1, 1, 1});
  CHECK(frame.variables[0].coarse(3) == std::vector<Code>{0, 0, 1, 1, 2, 2});
  CHECK(frame.variables[1].coarse(2) == std::vector<Code>{0, 0, 1, 2, 3, 3});
  const std::vector<Row> rows{0, 2, 3};
  CHECK(frame.variables[0].halves(rows) == std::vector{false, false, true});
  CHECK(frame.variables[1].halves(rows) == std::vector{false, true, true});
}

TEST_CASE("real columns have the same order if one is monotone in the other") {
  const Variable own(Column{1, 5, 2, 9, 3});
  CHECK(own.same_order(Variable(Column{1, 25, 4, 81, 9})));
  CHECK(own.same_order(Variable(Column{-1, -25, -4, -81, -9})));
  CHECK_FALSE(own.same_order(Variable(Column{1, 5, 3, 9, 2})));
  CHECK_FALSE(Variable(Column{1, 2, 2, 3}).same_order(Variable(Column{1, 2, NAN, 3})));
}
