// A linear or logistic regression on a sum of terms: main effects and interactions.
#pragma once

#include <memory>

#include "fsee/count/significance.hpp"
#include "fsee/terms/known_products.hpp"
#include "fsee/terms/newton.hpp"

namespace fsee {

// `variables` and `response` are held by reference, and must outlive the regression.
class Regression {
 public:
  // Fits the intercept-only model.
  Regression(const Variables& variables, const Response& response);

  // Fits the terms `sum`, perhaps reordered. Warm-starts from this fit, so a small change is quick.
  Regression refitted(const Sum& sum) const;
  // Recomputes stale Hessians. Call before a score, Wald or sandwich test.
  void settle();

  const Variables& variables() const { return *variables_; }
  const Response& response() const { return *response_; }
  const Sum& sum() const { return sum_; }
  const std::vector<EquationFit>& fits() const { return fits_; }
  // The score tests' cache; null if logistic. Refits share it, so do not test two concurrently.
  KnownProducts* known_products() const { return known_.get(); }
  double deviance() const;
  // The number of coefficients that are free, over all equations.
  double rank() const;
  // Whether a least-squares fit predicts its response to within rounding error.
  bool exact() const;

  // The chi-squared test of adding `freedom` coefficients that lower the deviance by `gain`. For
  // least squares it is the Bartlett-corrected likelihood ratio test, which is close to the F test.
  Significance test(double gain, double freedom) const;

  // Tests all terms that involve `feature`, without refitting: a Wald test if logistic, and a
  // likelihood-ratio test for least squares. Call `settle` first.
  Significance wald_test(int feature) const;

  // Predicts the logit or the standardised response, for each equation and each of the sorted
  // `rows`. If `feature` is not negative, every row takes that feature's value in row `like`.
  Matrix predict(std::span<const Row> rows, int feature = -1, Row like = 0) const;

 private:
  Regression(const Regression& near, Sum sum)
      : variables_(near.variables_),
        response_(near.response_),
        known_(near.known_),
        sum_(std::move(sum)) {}

  // The basis indices of the intercept, and of this model's terms that are also in `sum`.
  std::vector<size_t> places_of(const Sum& sum) const;

  const Variables* variables_;
  const Response* response_;
  std::shared_ptr<KnownProducts> known_;
  Sum sum_;
  std::vector<EquationFit> fits_;
};

// A chi-squared statistic with its p-value, which is 1 with no degrees of freedom or on overflow.
Significance chi_squared(double statistic, double freedom);

}  // namespace fsee
