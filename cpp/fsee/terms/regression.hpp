// A sum of terms, fitted to a response.
#pragma once

#include <memory>

#include "fsee/count/significance.hpp"
#include "fsee/terms/known_products.hpp"
#include "fsee/terms/newton.hpp"

namespace fsee {

// Keeps references to its variables and its response.
class Regression {
 public:
  // The constant alone.
  Regression(const Variables& variables, const Response& response);

  // The fit of another sum, started from this fit, so quick if they are close. May reorder terms.
  Regression refitted(const Sum& sum) const;
  // Must come before a score test.
  void settle();

  const Variables& variables() const { return *variables_; }
  const Response& response() const { return *response_; }
  const Sum& sum() const { return sum_; }
  const std::vector<EquationFit>& fits() const { return fits_; }
  // Cached for score tests; null for classes. Refits share the cache, so test one at a time.
  KnownProducts* known_products() const { return known_.get(); }
  double deviance() const;
  // The number of coefficients that are free, over all equations.
  double rank() const;
  // Whether a number is predicted to within rounding.
  bool exact() const;

  // The chi-squared test of adding `freedom` coefficients that lower the deviance by `gain`. For
  // least squares it is the likelihood ratio with Bartlett's correction, which is close to F's.
  Significance test(double gain, double freedom) const;

  // The test of all the terms that hold `feature`, without a fit: Wald's for classes, and the
  // likelihood ratio for a number. The model must be settled.
  Significance wald_test(int feature) const;

  // For each equation and each of `rows`, which must not descend, the logit or the standardised
  // number. If `feature` is not negative, every row takes that feature's value in row `like`.
  Matrix predict(std::span<const Row> rows, int feature = -1, Row like = 0) const;

 private:
  Regression(const Regression& near, Sum sum)
      : variables_(near.variables_),
        response_(near.response_),
        known_(near.known_),
        sum_(std::move(sum)) {}

  // The places in the basis of the constant, and of the terms that are also in `sum`.
  std::vector<size_t> places_of(const Sum& sum) const;

  const Variables* variables_;
  const Response* response_;
  std::shared_ptr<KnownProducts> known_;
  Sum sum_;
  std::vector<EquationFit> fits_;
};

// A chi-squared statistic with its p. With no degrees of freedom, or on overflow, p is 1.
Significance chi_squared(double statistic, double freedom);

}  // namespace fsee
