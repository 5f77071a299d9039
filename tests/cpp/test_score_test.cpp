#include "fsee/terms/score_test.hpp"

#include "sum_problems.hpp"

using namespace fsee;

namespace {

// Column 0 matters much, and 1 and their product a little. Column 2 follows column 0.
Frame faint_frame(bool logistic, size_t columns = 4, size_t rows = 600) {
  Random random(1);
  Columns x = normal_columns(columns, rows, random);
  for (size_t r = 0; r < rows; ++r) x[2][r] += x[0][r];
  x[3] = random_labels(4, rows, random);
  return Frame(x, column_of(rows, [&](size_t r) {
                 const double mean = x[0][r] + (x[1][r] + x[0][r] * x[1][r]) / 4;
                 return logistic ? toss(mean, random) : mean + normal(random);
               }));
}

Significance refit_test(const Regression& model, const Term& term) {
  const Regression larger = model.refitted(with(model.sum(), term));
  return model.test(model.deviance() - larger.deviance(), larger.rank() - model.rank());
}

}  // namespace

TEST_CASE("a score test equals a refit's test for a number, and is near it for classes") {
  for (const bool logistic : {false, true}) {
    const Frame frame = faint_frame(logistic);
    const Response response = frame.response();
    const Sum terms{frame.term({1}),    frame.term({2}, Shape::kCurve4),   frame.term({3}),
                    frame.term({0, 1}), frame.term({0}, Shape::kParabola), frame.term({0})};
    // Later sums reuse the products that were remembered for earlier ones.
    Regression model(frame.variables, response);
    for (const Subset& kept : {Subset{0}, {0, 3}, {0, 2, 3}, {0, 2}}) {
      model = model.refitted(frame.lines(kept));
      model.settle();
      const auto tests = score_tests(model, terms, 1);
      for (size_t t = 0; t < terms.size(); ++t) {
        INFO("logistic: ", logistic, ", term ", t);
        const Significance expected = refit_test(model, terms[t]);
        CHECK(tests[t].expected == expected.expected);
        CHECK(tests[t].statistic == about(expected.statistic, logistic ? 0.1 : 2e-3));
      }
    }
  }
}

TEST_CASE("score tests of noise are calibrated, and the same on any threads") {
  for (const bool logistic : {false, true}) {
    const Frame frame = faint_frame(logistic, 404, 150);
    const Response response = frame.response();
    Sum terms;
    for (int f = 4; f < 404; ++f)
      terms.push_back(frame.term({f}, f % 2 == 0 ? Shape::kLine : Shape::kCurve4));
    const Sum sum = parts_of(frame.term({0, 1}));
    const auto tests = score_tests(frame.fit(response, sum), terms, 1);
    Column chances = column_of(400, [&](size_t t) { return std::exp(tests[t].log_p); });
    std::ranges::sort(chances);
    // Kolmogorov's distance, at p = 0.01.
    CHECK(largest_gap(chances, column_of(400, [](size_t t) { return (t + 0.5) / 400; })) < 0.082);
    CHECK(std::ranges::equal(tests, score_tests(frame.fit(response, sum), terms, 3), {},
                             &Significance::log_p, &Significance::log_p));
  }
}

TEST_CASE("a screening test is a little below the full test") {
  for (const bool logistic : {false, true}) {
    const Frame frame = faint_frame(logistic);
    const Response response = frame.response();
    const Regression model = frame.fit(response, frame.lines(frame.all()));
    const Sum terms{frame.term({0, 1}), frame.term({1, 2}, Shape::kCurve2)};
    const auto full = score_tests(model, terms, 1);
    const auto quick = screening_tests(model, terms, 1);
    CHECK(quick[0].expected == 1);
    CHECK(quick[0].statistic == about(full[0].statistic, 0.1));
    // A curve on ranks nearly holds the model's line, and only the full test sees the difference.
    for (size_t t = 0; t < terms.size(); ++t) {
      CHECK(quick[t].expected == full[t].expected);
      CHECK(quick[t].statistic < full[t].statistic);
    }
  }
}

TEST_CASE("a test after another term counts only what that one leaves") {
  const Frame frame = faint_frame(false);
  const Response response = frame.response();
  const Regression model = frame.fit(response, frame.lines({1}));
  const Regression first = model.refitted(frame.lines({1, 2}));
  const double gain = first.deviance() - model.refitted(frame.lines({0, 1, 2})).deviance();
  CHECK(score_test_after(model, frame.term({2}), frame.term({0})).statistic ==
        about(model.test(gain, 1).statistic, 1e-3));
  CHECK(score_test_after(model, frame.term({0}), frame.term({0})).expected == 0);
}
