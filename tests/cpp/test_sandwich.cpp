#include "fsee/terms/sandwich.hpp"

#include "fsee/terms/score_test.hpp"
#include "sum_problems.hpp"

using namespace fsee;

namespace {

// Of the columns' lines, the shares that the score test and the sandwich test find at p < 0.05.
std::pair<double, double> shares_found(const Frame& frame) {
  const Response response = frame.response();
  const Regression model = frame.fit(response, {});
  double by_score = 0, by_sandwich = 0;
  for (const Term& term : frame.lines(frame.all())) {
    by_score += score_tests(model, {term}, 1)[0].log_p < std::log(0.05);
    by_sandwich += sandwich_test(model, term).log_p < std::log(0.05);
  }
  return {by_score / std::ssize(frame.x), by_sandwich / std::ssize(frame.x)};
}

}  // namespace

TEST_CASE("with even errors the sandwich test is near the score test, and skips what is fitted") {
  Random random(2);
  Columns x = normal_columns(2, 2000, random);
  x.push_back(column_of(2000, [&](size_t r) { return 2 * x[0][r]; }));
  const Frame frame(
      x, column_of(2000, [&](size_t r) { return x[0][r] + x[1][r] / 8 + normal(random); }));
  const Response response = frame.response();
  const Regression model = frame.fit(response, frame.lines({0}));
  for (const Term& term : {frame.term({1}), frame.term({1}, Shape::kCurve4), frame.term({0, 1})}) {
    const Significance score = score_tests(model, {term}, 1)[0];
    CHECK(sandwich_test(model, term).expected == score.expected);
    CHECK(sandwich_test(model, term).statistic == about(score.statistic, 0.15));
  }
  CHECK(sandwich_test(model, frame.term({2})).expected == 0);
  CHECK(sandwich_test(model, frame.term({2}, Shape::kParabola)).expected == 1);
}

TEST_CASE("uneven errors fool the score test, and not the sandwich test") {
  Random random(3);
  Columns x = normal_columns(201, 300, random);
  for (Column& column : x) {
    for (size_t r = 0; r < 50; ++r) column[r] *= 5;
  }
  const Column y = x.back();
  x.pop_back();
  const auto [by_score, by_sandwich] = shares_found(Frame(x, y));
  CHECK(by_score > 0.2);
  CHECK(by_sandwich < 0.1);
  CHECK(by_sandwich > 0.01);
}
