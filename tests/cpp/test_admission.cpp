#include "fsee/search/admission.hpp"

#include "fsee/search/constants.hpp"
#include "fsee/terms/score_test.hpp"
#include "sum_problems.hpp"

using namespace fsee;

namespace {

// Whether `term` clears its bar on the score test, and whether it is admitted.
std::pair<bool, bool> verdicts(Frame& frame, const Subset& kept, const Term& term) {
  const Response response = frame.response();
  Regression model = frame.fit(response, frame.lines(kept));
  const Bars bars{0.01, frame.x.size(), 0};
  Sum terms{term};
  const bool clears = score_tests(model, terms, 1)[0].log_p < bars.of(kept, features_of(term));
  return {clears, Admission(frame.variables, bars, 1).best(model, terms).has_value()};
}

}  // namespace

TEST_CASE("a bar shares alpha among the terms of its kind, and eases with each discovery") {
  const Bars bars{0.01, 100, 0};
  CHECK(bars.of({}, {7}) == about(std::log(0.01 / (2 * 100))));
  CHECK(bars.of({1, 2, 3}, {7}) == about(std::log(0.04 / (2 * 97))));
  CHECK(bars.of({}, {7, 8}) == about(std::log(0.01 / (4 * 4950) / 8)));
  CHECK(bars.of({1, 2, 3}, {1, 7}) == about(std::log(0.04 / (4 * 97 * 3) / 8)));
  CHECK(bars.of({1, 2, 3}, {1, 7, 8}) == about(std::log(0.04 / (8 * 4656 * 3) / 12)));
  CHECK(bars.of({1, 2, 3}, {1, 2}) == about(std::log(search::kRefiningAlpha / 3)));
  CHECK(Bars{0.01, 100, 2}.of({1, 2, 3}, {7}) == about(std::log(0.02 / (2 * 97))));
  CHECK(Bars{0.01, 100, 2}.of({1}, {7}) == about(std::log(0.01 / (2 * 99))));
  CHECK(Bars{0.01, 4, 0}.of({0, 1, 2}, {3}) == about(std::log(0.01)));
  CHECK(Bars{0.9, 1, 0}.of({}, {0}) == about(std::log(search::kWeakestP)));
}

TEST_CASE("the strongest term is admitted first, and the promising ones are left") {
  for (const bool logistic : {false, true}) {
    Random random(1);
    const Columns x = normal_columns(3, 500, random);
    Frame frame(x, column_of(500, [&](size_t r) {
                  const double mean = x[0][r] + 2 * x[2][r];
                  return logistic ? toss(mean, random) : mean + normal(random);
                }));
    const Response response = frame.response();
    Regression model(frame.variables, response);
    Admission admission(frame.variables, {0.01, 3, 0}, 1);
    Sum terms = frame.lines({0, 0, 2});
    auto first = admission.best(model, terms);
    REQUIRE(first);
    CHECK(first->term == frame.term({2}));
    CHECK(terms == frame.lines({0}));
    const double gain = model.deviance() - model.refitted({first->term}).deviance();
    CHECK(first->link.log_p == about(model.test(gain, 1).log_p));
    first->add_to(model);
    CHECK(model.sum() == frame.lines({2}));
    terms = frame.lines({1, 2});
    CHECK_FALSE(admission.best(model, terms));
  }
}

TEST_CASE("a term that rests on one row is not admitted") {
  Random random(2);
  Columns x = normal_columns(2, 200, random);
  x[0][0] = x[1][0] = 30;
  Frame frame({x[0]}, x[1]);
  CHECK(verdicts(frame, {}, frame.term({0})) == std::pair{true, false});
}

TEST_CASE("a term that rests on a few groups is not admitted") {
  Random random(3);
  const Column x = column_of(200, [&](size_t r) { return r % 4 + normal(random) / 10; });
  Frame frame({x}, column_of(200, [&](size_t r) { return r % 4 + normal(random); }));
  CHECK(verdicts(frame, {}, frame.term({0})) == std::pair{true, true});
  std::vector<Row> groups(200);
  for (Row r = 0; r < 200; ++r) groups[r] = r % 4;
  frame.relate(related_by(groups));
  CHECK(verdicts(frame, {}, frame.term({0})) == std::pair{true, false});
}

TEST_CASE("a column that only supplies a shape that a kept one lacks loses to its shadow") {
  for (const int cause : {0, 1}) {
    Random random(4);
    Columns x = normal_columns(2, 500, random);
    for (size_t r = 0; r < 500; ++r) x[1][r] = x[0][r] + x[1][r] / 2;
    Frame frame(
        x, column_of(500, [&](size_t r) { return x[cause][r] * x[cause][r] + normal(random); }));
    CHECK(verdicts(frame, {0}, frame.term({1}, Shape::kParabola)) == std::pair{true, cause == 1});
  }
}

TEST_CASE("of columns that tie given the kept ones, the one that tells more alone is admitted") {
  Random random(5);
  Columns x = normal_columns(2, 300, random);
  x.push_back(column_of(300, [&](size_t r) { return x[1][r] - x[0][r] / 4; }));
  Frame frame(x, column_of(300, [&](size_t r) { return x[0][r] + x[1][r] + normal(random); }));
  const Response response = frame.response();
  for (Sum terms : {frame.lines({1, 2}), frame.lines({2, 1})}) {
    Regression model = frame.fit(response, frame.lines({0}));
    const auto admitted = Admission(frame.variables, {0.01, 3, 0}, 1).best(model, terms);
    REQUIRE(admitted);
    CHECK(admitted->term == frame.term({1}));
  }
}
