// A policy that takes the allowed action with the highest fitted Q value less its standard error.
#pragma once

#include <cmath>

#include "fsee/fitted_q/feature_map.hpp"
#include "fsee/fitted_q/menu.hpp"

namespace fsee {

// A linear Q function for each stage: the number of steps left in the episode (see `stage_at`).
struct FittedPolicy {
  FeatureMap features;
  size_t actions = 1;                // the number of actions, or of bins if they are continuous
  size_t horizon = 0;                // 0 if episodes have none, and there is then one stage
  std::vector<double> coefficients;  // by stage, action and feature
  std::vector<double> penalties;     // by stage: the factor on the standard errors taken off Q
  // Covariance factors (`ActionRidge::error_roots`): one set, or stage 0's and then other stages'.
  std::vector<double> roots;

  void validate() const;
  // The best action that `menu` allows in each state. `times` has each state's step in its episode.
  std::vector<Code> act(const InputValues& values, std::span<const Row> times,
                        const Menu& menu) const;
};

// The standard error of one action's Q, in noise deviations, for one block of a design's rows.
Strip standard_errors(Strips features, size_t rows, const double* root);
// Sets `errors` to -1 at the rows of `block` where `menu` does not allow `choice`.
void bar(const Menu& menu, size_t block, size_t choice, Strip& errors);
constexpr size_t root_size(size_t width) { return width * (width + 1) / 2; }

// The best action so far in each row of a block. Ties go to the first, and barred ones never win.
struct Greedy {
  Greedy() { values.value.fill(-INFINITY); }
  void offer(Code action, const Strip& fitted, const Strip& errors, double penalty) {
    kernels().keep_highest(fitted, errors, static_cast<float>(penalty), action, values, actions);
  }
  Code action(size_t row) const { return static_cast<Code>(actions.value[row]); }

  Strip values, actions;
};

}  // namespace fsee
