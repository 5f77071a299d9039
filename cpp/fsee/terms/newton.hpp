// Fits one least-squares or binary logistic regression by Newton's method.
#pragma once

#include "fsee/terms/panel.hpp"
#include "fsee/terms/response.hpp"

namespace fsee {

// One fitted equation. Its Hessian, summed in floats, only steers the Newton steps. The deviance
// and gradient come from the residuals, so a rough or stale Hessian does not change the optimum.
class EquationFit {
 public:
  // Fits the intercept-only model.
  EquationFit(const Equation& equation, bool logistic);
  // Fits `basis`, warm-started from the fit `near`. The first functions of `basis` are those at the
  // indices `shared` in the basis of `near`, whose Hessian is reused for them.
  EquationFit(const EquationFit& near, Panel& panel, Strips basis, std::span<const size_t> shared);

  // Recomputes a stale Hessian at the current fit. Call before a score, Wald or sandwich test.
  void settle(Panel& panel, Strips basis);

  // Wald's statistic for dropping the coefficients outside `shared`, and its degrees of freedom. It
  // is the rise in the deviance's quadratic approximation, and so exact for least squares.
  std::pair<double, size_t> cost_of_keeping_only(std::span<const size_t> shared) const;

  const Equation& equation() const { return *equation_; }
  std::span<const double> coefficients() const { return coefficients_; }
  // Minus twice the log-likelihood plus the ridge penalty; for least squares, the squared error.
  double deviance() const { return deviance_; }
  std::span<const double> gradient() const { return gradient_; }
  const Cholesky& hessian() const { return factor_; }
  // Per-row values for one strip, or block of 256 rows. Entries past the last row are zero.
  const Strip& residual(size_t strip) const { return rows_[strip].residual; }
  const Strip& weight(size_t strip) const { return rows_[strip].weight; }
  const Strip& prediction(size_t strip) const { return rows_[strip].prediction; }

 private:
  struct Rows {
    Strip prediction, residual, weight;
  };

  double ridge(size_t direction) const;
  Cholesky factor_of(std::span<const size_t> directions) const;
  void factorise();
  void evaluate(Panel& panel, Strips basis);
  double evaluate_strip(size_t strip);
  void converge(Panel& panel, Strips basis);

  const Equation* equation_;
  bool logistic_;
  std::vector<double> coefficients_, gradient_;
  double deviance_ = 0;
  double constant_ = 0, constant_deviance_ = 0;
  std::vector<Rows> rows_;
  Matrix gram_;  // the Hessian's upper triangle, without the ridge penalty
  Cholesky factor_;
  bool settled_ = true;
};

}  // namespace fsee
