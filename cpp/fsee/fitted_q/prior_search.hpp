// How much the actions' effects differ, and how much they vary with the state, by empirical Bayes.
#pragma once

#include "fsee/fitted_q/ridge.hpp"

namespace fsee {

// Steps to regress, with the Gram matrices of their cells.
struct WeightedSteps {
  std::span<const Code> actions;
  std::span<const double> weights;
  std::vector<Matrix> grams;
};

// `prior` with the variances under which the `targets` are likeliest. `scales` are those of
// a feature map. The design's later features keep their multiples.
ActionPrior likeliest_prior(const Design& design, std::span<const double> scales, ActionPrior prior,
                            const WeightedSteps& steps, std::span<const double> targets);

}  // namespace fsee
