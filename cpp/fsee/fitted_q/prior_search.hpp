// How much the actions' effects differ, and how much they vary with the state, by empirical Bayes.
#pragma once

#include "fsee/fitted_q/ridge.hpp"

namespace fsee {

// Weighted steps to regress on, with a Gram matrix for each cell (action) of an `ActionPrior`.
struct WeightedSteps {
  std::span<const Code> actions;
  std::span<const double> weights;
  std::vector<Matrix> grams;
};

// `prior` with the variances that maximise the marginal likelihood of `targets`. `scales` are the
// feature map's weights. Design columns beyond those keep their prior variances.
ActionPrior likeliest_prior(const Design& design, std::span<const double> scales, ActionPrior prior,
                            const WeightedSteps& steps, std::span<const double> targets);

// A factor on each of `width` features' prior variances: `multiple` for spline and product
// features, whose `scales` are below 1, and 1 for all others.
std::vector<double> finer_shrunk(std::span<const double> scales, size_t width, double multiple);

}  // namespace fsee
