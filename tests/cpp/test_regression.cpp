#include "fsee/terms/regression.hpp"

#include "fsee/terms/constants.hpp"
#include "paths.hpp"
#include "sum_problems.hpp"

using namespace fsee;

namespace {

// Three real columns and a label, over more than one strip. The last real one does nothing.
Frame curved_frame(bool logistic) {
  Random random(1);
  Columns x = normal_columns(3, 301, random);
  x.push_back(random_labels(3, 301, random));
  return Frame(x, column_of(301, [&](size_t r) {
                 const double mean = x[0][r] + x[0][r] * x[1][r] / 2 + (x[3][r] == 1);
                 return logistic ? toss(mean, random) : 50 + 3 * (mean + normal(random));
               }));
}

Sum curved_sum(const Frame& frame) {
  return with({frame.term({2}, Shape::kCurve2), frame.term({3})}, frame.term({0, 1}));
}

}  // namespace

TEST_CASE("least squares solves the normal equations, from any start") {
  const Frame frame = curved_frame(false);
  const Response response = frame.response();
  const Sum sum = curved_sum(frame);
  const Column y =
      column_of(301, [&](size_t r) { return (frame.y[r] - response.mean) / response.deviation; });
  const NaiveFit expected = naive_fit(design_of(frame, sum), y);
  on_every_path([&] {
    const Regression model = frame.fit(response, sum);
    CHECK(model.rank() == 8);
    CHECK_FALSE(model.exact());
    CHECK(model.deviance() == about(expected.deviance));
    CHECK(largest_gap(model.fits()[0].coefficients(), expected.coefficients) < 1e-4);
    const Regression moved = frame.fit(response, frame.lines({1, 2, 3})).refitted(sum);
    CHECK(largest_gap(moved.predict(frame.rows())[0], expected.predictions) < 1e-4);
  });
}

TEST_CASE("a logit ends where naive Newton steps do, from any start") {
  const Frame frame = curved_frame(true);
  const Response response = Response::of_classes(frame.target.outcome, {1, 0}, frame.rows());
  const Sum sum = curved_sum(frame);
  const NaiveFit expected = naive_fit(design_of(frame, sum), frame.y, terms::kRidge);
  for (const Sum& start : {Sum(), frame.lines({1, 2, 3}), with(sum, frame.term({0, 3}))}) {
    const Regression model = frame.fit(response, start).refitted(sum);
    CHECK(model.rank() == 8);
    CHECK(std::abs(model.deviance() - expected.deviance) < 2 * terms::kConverged);
    CHECK(largest_gap(model.predict(frame.rows())[0], expected.predictions) < 0.2);
  }
}

TEST_CASE("a chain of logits on a label gives each class its share") {
  Random random(2);
  const Column x = random_labels(2, 600, random);
  const Frame frame({x}, column_of(600, [&](size_t r) { return random.below(4 + 3 * x[r]) % 3; }));
  const Response response = frame.response();
  const Regression model = frame.fit(response, frame.lines({0}));
  CHECK(model.rank() == 4);
  const Matrix chances = chances_of(model.predict(frame.rows()));
  const Subset chain = chain_order(frame.table, frame.target.outcome);
  Columns counts(2, Column(3));
  for (size_t r = 0; r < 600; ++r) ++counts[x[r]][frame.y[r]];
  double deviance = 0;
  for (size_t r = 0; r < 600; ++r) {
    const double share = counts[x[r]][frame.y[r]] / naive_dot(counts[x[r]], {1, 1, 1});
    deviance -= 2 * std::log(share);
    const auto place = std::ranges::find(chain, frame.y[r]) - chain.begin();
    REQUIRE(chances[place][r] == about(share, 0.005));
  }
  CHECK(model.deviance() == about(deviance));
}

TEST_CASE("separable classes get finite coefficients") {
  Random random(3);
  const Columns x = normal_columns(1, 200, random);
  const Frame frame(x, column_of(200, [&](size_t r) { return x[0][r] > 1.5; }));
  const Response response = frame.response();
  const Regression model = frame.fit(response, frame.lines({0}));
  const Matrix logits = model.predict(frame.rows());
  CHECK(model.deviance() < 0.15 * Regression(frame.variables, response).deviance());
  CHECK(largest_gap(logits[0], Column(200)) < 100);
}

TEST_CASE("a collinear column adds no rank, and an exact fit is known as one") {
  Random random(4);
  Columns x = normal_columns(2, 300, random);
  x.push_back(column_of(300, [&](size_t r) { return x[0][r] - 2 * x[1][r]; }));
  const Frame frame(x, column_of(300, [&](size_t r) { return 3 * x[0][r] + x[1][r] / 100; }));
  const Response response = frame.response();
  const Regression model = frame.fit(response, frame.lines({0, 1, 2}));
  CHECK(model.rank() == 3);
  CHECK(model.exact());
  CHECK(model.wald_test(2).log_p == 0);
  CHECK_FALSE(frame.fit(response, frame.lines({0})).exact());
}

TEST_CASE("a fit on some rows predicts others, and can hold a column at one row's value") {
  Random random(5);
  const Columns x = normal_columns(2, 600, random);
  const auto truth = [&](size_t first, size_t second) { return x[0][first] * (1 + x[1][second]); };
  const Frame frame(x, column_of(600, [&](size_t r) { return r % 2 == 0 ? truth(r, r) : 99; }));
  std::vector<Row> even = frame.rows();
  std::erase_if(even, [](Row r) { return r % 2 == 1; });
  const Response response = Response::of_numbers(frame.y, even);
  const Regression model = frame.fit(response, parts_of(frame.term({0, 1})));
  for (const int held : {-1, 1}) {
    const Column expected = column_of(600, [&](size_t r) {
      return (truth(r, held < 0 ? r : 17) - response.mean) / response.deviation;
    });
    CHECK(largest_gap(model.predict(frame.rows(), held, 17)[0], expected) < 1e-4);
  }
}

TEST_CASE("for a number, Wald's test is the likelihood ratio of a refit") {
  const Frame frame = curved_frame(false);
  const Response response = frame.response();
  const Regression model = frame.fit(response, curved_sum(frame));
  for (const int feature : frame.all()) {
    const Regression rest = model.refitted(without(model.sum(), feature));
    const Significance ratio = rest.test(rest.deviance() - model.deviance(), 2);
    // With two coefficients, the p of F is the share of the error left to the power of half the
    // error's degrees of freedom.
    CHECK(ratio.log_p == about((301 - 8) / 2.0 * std::log(model.deviance() / rest.deviance())));
    CHECK(model.wald_test(feature).expected == 2);
    CHECK(model.wald_test(feature).log_p == about(ratio.log_p, 1e-3));
  }
}

TEST_CASE("for classes, Wald's test is a coefficient's square over its variance") {
  const Frame frame = curved_frame(true);
  const Response response = frame.response();
  const Sum sum = frame.lines({0, 1, 2});
  const NaiveFit fit = naive_fit(design_of(frame, sum), frame.y, terms::kRidge);
  const double variance = naive_solve(fit.hessian, {0, 1, 0, 0})[1];
  CHECK(frame.fit(response, sum).wald_test(0).statistic ==
        about(std::pow(fit.coefficients[1], 2) / variance, 0.03));
}

TEST_CASE("a statistic with no freedom, or that overflowed, is no evidence") {
  CHECK(chi_squared(10, 2).log_p == about(-5));
  CHECK(chi_squared(10, 0).log_p == 0);
  for (const double bad : Column{-1, INFINITY, NAN}) CHECK(chi_squared(bad, 2).log_p == 0);
}
