// A policy that takes the choice on its menu with the highest fitted value less a standard error.
#pragma once

#include <cmath>

#include "fsee/fitted_q/feature_map.hpp"
#include "fsee/fitted_q/menu.hpp"

namespace fsee {

// The policy has a stage for each number of steps left in the episode; see `stage_at`.
struct FittedPolicy {
  FeatureMap features;
  size_t actions = 1;                // the number of choices
  size_t horizon = 0;                // 0 if episodes have none, and there is then one stage
  std::vector<double> coefficients;  // by stage, action and feature
  std::vector<double> penalties;     // by stage: what multiplies the standard errors
  // Covariance factors, as from `ActionRidge::error_roots`. Of two sets, the first is stage 0's.
  std::vector<double> roots;

  void validate() const;
  // `times` has the step of the episode for each point. Returns the menu's actions.
  std::vector<Code> act(const InputValues& values, std::span<const Row> times,
                        const Menu& menu) const;
};

// One action's standard error over that of the noise, in one block of a design.
Strip standard_errors(Strips features, size_t rows, const double* root);
// Marks the rows of a block at which the menu lacks a choice, by making their errors negative.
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
