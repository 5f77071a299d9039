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

// `prior` with the variances that maximise the marginal likelihood of `targets`. `scales` are the
// feature map's weights. Design columns beyond those keep their prior variances.
ActionPrior likeliest_prior(const Design& design, std::span<const double> scales, ActionPrior prior,
                            const WeightedSteps& steps, std::span<const double> targets);

}  // namespace fsee
