// Fences: bounds on regions of the state in which the log never took some actions (had no tries).
//
// Fences keep a policy from extrapolating where the logging policy's tree has too little evidence
// to split. They bound where each action was taken along every column, and along the faces of its
// convex hull that leave the most steps outside. Bands and boxes within the hull are fenced if
// their emptiness is significant.
#pragma once

#include "fsee/fitted_q/feature_map.hpp"

namespace fsee {

// A region in which some actions are barred: where the sum of weight * (input - fill) exceeds
// `threshold` or, if there are no weights, where each input is within its `lows` and `highs`.
struct Fence {
  Code first = 0, last = 0;  // the range of actions that are barred, inclusive
  Subset inputs;
  std::vector<double> weights;
  std::vector<double> fills;  // stand in for missing values
  double threshold = 0;
  std::vector<double> lows, highs;
  bool is_clear = false;  // whether the actions' absence there is too marked to be chance

  void validate(size_t actions) const;
  // Whether every action is barred, in which case a policy follows the logging policy there.
  bool bars_all(size_t actions) const { return first == 0 && last + size_t{1} == actions; }
  // For each row of `values`, whether it lies in the region where the actions are barred.
  std::vector<bool> beyond(const InputValues& values, size_t points) const;
};

// Finds the regions where actions went untried. `usual` is the logging policy's predicted action by
// step. `others` are further inputs, most relevant first, whose bounds need more evidence.
std::vector<Fence> fences_of(const Observations& seen, const Subset& inputs,
                             const std::vector<int>& others, std::span<const double> usual,
                             bool of_amounts);

}  // namespace fsee
