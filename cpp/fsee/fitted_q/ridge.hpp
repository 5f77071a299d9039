// A linear function of the features for each action, shrunk towards what the actions share.
#pragma once

#include "fsee/fitted_q/feature_map.hpp"
#include "fsee/fitted_q/smoother.hpp"
#include "fsee/terms/cholesky.hpp"

namespace fsee {

// A cell's coefficients are the sum over k of loadings[cell][k] u_k, plus its own, where the u_k
// have unit variance. A cell is an action. If `usual` gives an action for each point, then each
// action has a second cell, for where it is not that one.
struct ActionPrior {
  explicit ActionPrior(const std::vector<Observed>& action_parts, std::span<const Code> usual = {});

  size_t cell(size_t point, Code action) const {
    return usual.empty() || usual[point] == action ? action : action + loadings.rows() / 2;
  }

  Matrix loadings;
  double own_variance;
  std::span<const Code> usual;
};

// The cells' own parts are eliminated first, so the work is linear in the number of actions.
class ActionRidge final : public Smoother {
 public:
  // Keeps references to the design and the prior. Coefficients are by cell and then by feature.
  ActionRidge(const Design& design, const ActionPrior& prior, std::span<const Code> actions,
              std::span<const double> weights);

  std::vector<double> solve(std::span<const Code> actions,
                            std::span<const double> amounts) const override;
  std::vector<double> predict(std::span<const double> coefficients,
                              std::span<const Code> actions) const override;

  // For each cell, the rows of a triangular R, each from its diagonal on, such that |R f| is the
  // standard error of a prediction over that of the noise.
  std::vector<double> error_roots() const;

 private:
  const Design& design_;
  const ActionPrior& prior_;
  std::vector<Cholesky> own_;  // by cell
  Cholesky shared_;
};

}  // namespace fsee
