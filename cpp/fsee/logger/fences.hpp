// Regions of the state in which the log never took some actions.
//
// A tree needs evidence for each split, and cuts along one column at a time. Fences keep a policy
// from extrapolating all the same: they bound where each action was taken along every column, and
// along the oblique directions that leave the most steps outside, which are faces of its hull.
#pragma once

#include "fsee/fitted_q/feature_map.hpp"

namespace fsee {

// It bars its actions where the weighted sum of its inputs, less their fills, passes `threshold`
// or, if it has no weights, where its one input has the label `threshold`.
struct Fence {
  Code first = 0, last = 0;  // of the actions
  Subset inputs;
  std::vector<double> weights;
  std::vector<double> fills;  // stand in for missing values
  double threshold = 0;
  bool is_clear = false;  // whether so many tries were expected there that chance cannot explain it

  void validate(size_t actions) const;
  // For each point, whether it lies beyond.
  std::vector<bool> beyond(const InputValues& values, size_t points) const;
};

// `usual` has the likeliest label at each step, and is empty if the actions are amounts.
std::vector<Fence> fences_of(const Observations& seen, const Subset& inputs,
                             std::span<const double> usual);

}  // namespace fsee
