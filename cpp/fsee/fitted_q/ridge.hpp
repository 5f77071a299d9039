// Ridge regression with coefficients for each action, shrunk towards those that all actions share.
#pragma once

#include "fsee/fitted_q/feature_map.hpp"
#include "fsee/fitted_q/smoother.hpp"
#include "fsee/math/cholesky.hpp"

namespace fsee {

// A hierarchical prior on each cell's coefficients: the sum over k of loadings[cell][k] u_k, for
// shared unit-variance u_k, plus an independent part. A cell is an action. Given `usual`, the
// logging policy's likeliest action by state, each action has a second cell for where it is not.
struct ActionPrior {
  // `action_parts` holds each component's value by action. NaN exempts an action from that trend.
  explicit ActionPrior(const std::vector<Observed>& action_parts, std::span<const Code> usual = {});

  size_t cell(size_t point, Code action) const {
    return usual.empty() || usual[point] == action ? action : action + loadings.rows() / 2;
  }
  // The factor on a feature's prior variance in shared component k. Per-cell parts use k = 1.
  double multiple(size_t feature, size_t k = 1) const {
    const std::vector<double>& all = k == 0 ? shared_multiples : multiples;
    return all.empty() ? 1 : all[feature];
  }

  Matrix loadings;
  std::vector<double> own_variances;  // by cell
  std::span<const Code> usual;
  // Multipliers of each feature's prior variance; empty means 1. `shared_multiples` are for the
  // component u_0 that all cells share, and `multiples` for every other component.
  std::vector<double> shared_multiples, multiples;
};

// The features' weighted Gram matrix for each cell (action) of `prior`; empty if it has no steps.
std::vector<Matrix> cell_grams(const Design& design, const ActionPrior& prior,
                               std::span<const Code> actions, std::span<const double> weights);

// X' `amounts` for each cell (action) of `prior`, where X is that cell's rows of `design`.
std::vector<double> cell_sums(const Design& design, const ActionPrior& prior,
                              std::span<const Code> actions, std::span<const double> amounts);

// Ridge regression under `ActionPrior`. Block elimination keeps the work linear in the actions.
class ActionRidge final : public Smoother {
 public:
  // Keeps references to `design` and `prior`. Coefficients are by cell (action), then by feature.
  ActionRidge(const Design& design, const ActionPrior& prior, const std::vector<Matrix>& grams);
  ActionRidge(const Design& design, const ActionPrior& prior, std::span<const Code> actions,
              std::span<const double> weights)
      : ActionRidge(design, prior, cell_grams(design, prior, actions, weights)) {}

  // log det(posterior precision times prior covariance): twice the prior's cost in log evidence.
  double log_determinant() const;

  std::vector<double> sums(std::span<const Code> actions,
                           std::span<const double> amounts) const override {
    return cell_sums(design_, prior_, actions, amounts);
  }
  std::vector<double> solve(std::vector<double> sums) const override;
  std::vector<double> predict(std::span<const double> coefficients,
                              std::span<const Code> actions) const override;

  // For each cell (action), an upper triangular R, packed by row, such that |R f| is the standard
  // error of the prediction at features f, in noise deviations.
  std::vector<double> error_roots() const;

 private:
  // Adds `from` to `to`, scaled by the coupling between `cell` and the prior's shared component k.
  void add_loaded(size_t cell, size_t k, std::span<const double> from, std::span<double> to) const;

  const Design& design_;
  const ActionPrior& prior_;
  // By shared component and feature: sqrt(the component's variance factor) / the per-cell factor.
  std::vector<double> couplings_;
  std::vector<Cholesky> cell_factors_;  // of each cell's Gram matrix plus prior precision
  Cholesky shared_;
};

}  // namespace fsee
