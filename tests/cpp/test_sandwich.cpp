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

TEST_CASE("with groups, the sandwich test weighs the score by the groups' own scores") {
  Random random(1);
  Columns x = normal_columns(2, 300, random);
  for (size_t r = 0; r < 300; ++r) x[1][r] += x[0][r];
  Frame frame(x, column_of(300, [&](size_t r) { return x[1][r] / 3 + normal(random); }));
  std::vector<Row> groups(300);
  for (Row& group : groups) group = 2 * random.below(40);  // odd ones are empty
  frame.target.groups = groups;
  const Columns design = design_of(frame, frame.lines({0}));
  const Column errors = naive_fit(design, frame.y).residuals;
  const Term term = frame.term({1}, Shape::kParabola);
  const Columns added = design_of(frame, {term});
  Columns scores(2, Column(80));
  Column totals(2);
  for (size_t j = 0; j < 2; ++j) {
    const Column own = naive_fit(design, added[j + 1]).residuals;
    for (size_t r = 0; r < 300; ++r) scores[j][groups[r]] += own[r] * errors[r];
    totals[j] = naive_dot(own, errors);
  }
  Columns variance(2, Column(2));
  for (size_t k = 0; k < 4; ++k) variance[k / 2][k % 2] = naive_dot(scores[k / 2], scores[k % 2]);
  const Response response = frame.response();
  const Significance result = sandwich_test(frame.fit(response, frame.lines({0})), term);
  CHECK(result.expected == 2);
  CHECK(result.statistic == about(naive_dot(totals, naive_solve(variance, totals))));
}

TEST_CASE("the equations of a chain share one variance, which cannot pass the groups' number") {
  std::vector<Row> groups(2400);
  for (Row r = 0; r < 2400; ++r) groups[r] = r / 120;
  const auto marked = [&](size_t r) { return groups[r] < 8; };
  // Marked subjects have classes of their own, so several equations repeat one piece of evidence.
  Frame frame({column_of(2400, marked)},
              column_of(2400, [&](size_t r) { return marked(r) ? r % 4 : 4 + r % 4; }));
  frame.target.groups = groups;
  const Response response = frame.response();
  const Significance result = sandwich_test(frame.fit(response, {}), frame.term({0}));
  CHECK(result.statistic > 10);
  CHECK(result.statistic < 20.01);
}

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

TEST_CASE("repeated subjects fool the score test, and not the sandwich test") {
  for (const bool logistic : {false, true}) {
    Random random(4);
    std::vector<Row> groups(300);
    for (Row r = 0; r < 300; ++r) groups[r] = r % 50;
    Columns x = normal_columns(201, 50, random);
    for (Column& column : x) column = column_of(300, [&](size_t r) { return column[groups[r]]; });
    const Column y = column_of(300, [&](size_t r) { return logistic ? x[200][r] > 0 : x[200][r]; });
    x.pop_back();
    Frame frame(x, y);
    frame.target.groups = groups;
    const auto [by_score, by_sandwich] = shares_found(frame);
    CHECK(by_score > 0.3);
    CHECK(by_sandwich < 0.1);
    CHECK(by_sandwich > 0.01);
  }
}
