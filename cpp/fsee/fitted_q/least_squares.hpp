// Least squares on the columns of a design, with a ridge that only keeps the fit stable.
#pragma once

#include "fsee/fitted_q/feature_map.hpp"
#include "fsee/math/cholesky.hpp"

namespace fsee {

// Keeps a reference to the design.
class LeastSquares {
 public:
  LeastSquares(const Design& design, std::vector<Row> rows);
  explicit LeastSquares(const Design& design);

  // The same regression with `ridge` more on every coefficient's square.
  LeastSquares shrunk(double ridge) const;

  std::vector<double> coefficients(std::span<const double> targets) const;
  // The targets' mean, which the ridge should not shrink, and the coefficients of what it leaves.
  std::pair<double, std::vector<double>> centred_fit(std::vector<double> targets) const;
  // The targets less their fit. Rows that are not fitted get 0.
  std::vector<double> residuals(const std::vector<double>& targets) const;

 private:
  void add_ridge(double ridge);

  const Design& design_;
  std::vector<Row> rows_;
  Matrix gram_;
  Cholesky factor_;
};

}  // namespace fsee
