// A linear function of the features for each action, shrunk towards what the actions share.
#pragma once

#include "fsee/fitted_q/feature_map.hpp"
#include "fsee/fitted_q/smoother.hpp"
#include "fsee/math/cholesky.hpp"

namespace fsee {

// A cell's coefficients are the sum over k of loadings[cell][k] u_k, where the shared u_k have unit
// variance, plus a part of its own. A cell is an action. If `usual` gives an action for each point,
// each action has a second cell, for the points at which it is not the usual one.
struct ActionPrior {
  // An action with NaN for an ordered part is left out of the trend along that part.
  explicit ActionPrior(const std::vector<Observed>& action_parts, std::span<const Code> usual = {});

  size_t cell(size_t point, Code action) const {
    return usual.empty() || usual[point] == action ? action : action + loadings.rows() / 2;
  }
  // The factor on a feature's prior variance in u_k. The cells' own parts have that of k = 1.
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

// Each cell's weighted Gram matrix of the features; an empty matrix if the cell has no steps.
std::vector<Matrix> cell_grams(const Design& design, const ActionPrior& prior,
                               std::span<const Code> actions, std::span<const double> weights);

// By cell and then feature, the sum of `amounts` times the feature over the cell's points.
std::vector<double> cell_sums(const Design& design, const ActionPrior& prior,
                              std::span<const Code> actions, std::span<const double> amounts);

// Ridge regression under `ActionPrior`. Block elimination keeps the work linear in the actions.
class ActionRidge final : public Smoother {
 public:
  // Keeps references to the design and the prior. Coefficients are by cell and then by feature.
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

  // For each cell, the rows of a triangular R, each from its diagonal on, such that |R f| is the
  // standard error of a prediction over that of the noise.
  std::vector<double> error_roots() const;

 private:
  // Adds `from` to `to`, scaled by the coupling between `cell` and the prior's shared component k.
  void add_loaded(size_t cell, size_t k, std::span<const double> from, std::span<double> to) const;

  const Design& design_;
  const ActionPrior& prior_;
  // By k and then feature: the root of the factor on u_k's variance, over that on a cell's own.
  std::vector<double> couplings_;
  std::vector<Cholesky> cell_factors_;  // of each cell's Gram matrix plus its precisions
  Cholesky shared_;
};

}  // namespace fsee
