// A Q regression with two more features, which indicate that the action is the evaluated policy's:
// one where it is also the logging policy's likeliest action, and one where it is not.
//
// Smooth features round off the peaks of the values, which is just where a good policy acts, so its
// gain would be understated however long the log. With these features, the Bellman errors sum to 0
// on the steps that agree with the policy, as in targeted maximum likelihood.
#pragma once

#include "fsee/fitted_q/bellman.hpp"
#include "fsee/fitted_q/smoother.hpp"
#include "fsee/math/cholesky.hpp"

namespace fsee {

// A regression plus two indicators of the evaluated policy's action: where it is the logging
// policy's usual one, and where it is not. Their coefficients come last.
class TargetedSmoother final : public Smoother {
 public:
  // `base` was made from `weights`. Keeps references to `base`, `bellman` and `policy`.
  TargetedSmoother(const Smoother& base, const Bellman& bellman, std::span<const double> weights,
                   std::span<const Code> policy);

  std::vector<double> sums(std::span<const Code> actions,
                           std::span<const double> amounts) const override;
  std::vector<double> solve(std::vector<double> sums) const override;
  std::vector<double> predict(std::span<const double> coefficients,
                              std::span<const Code> actions) const override;
  double unsupported(std::span<const Code> actions,
                     std::span<const double> amounts) const override {
    return base_.unsupported(actions, amounts);
  }

 private:
  static constexpr size_t kTargets = 2;

  // The index of the targeting indicator that is 1 here, or `kTargets` if neither is.
  size_t target_of(size_t point, Code action) const {
    return action != policy_[point] ? kTargets : action == usual_[point] ? 0 : 1;
  }

  const Smoother& base_;
  std::span<const Code> policy_, usual_;
  std::array<std::vector<double>, kTargets> fits_;  // `base_` fitted to each indicator
  Cholesky schur_complement_;
};

}  // namespace fsee
