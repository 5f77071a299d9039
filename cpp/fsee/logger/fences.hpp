// Fences: bounds on regions of the state in which the log never took some actions (had no tries).
//
// A tree needs evidence for each split, and cuts along one column at a time. Fences keep a policy
// from extrapolating all the same: they bound where each action was taken along every column, and
// along the oblique directions that leave the most steps outside, which are faces of its hull.
// Bands and boxes within the hull are fenced if their emptiness is significant.
#pragma once

#include "fsee/fitted_q/feature_map.hpp"

namespace fsee {

// Bars its actions where the weighted sum of its inputs, less their fills, passes `threshold`.
// A fence with no weights bars them where each input is from its low to its high.
struct Fence {
  Code first = 0, last = 0;  // the range of actions that are barred, inclusive
  Subset inputs;
  std::vector<double> weights;
  std::vector<double> fills;  // stand in for missing values
  double threshold = 0;
  std::vector<double> lows, highs;
  bool is_clear = false;  // whether so many tries were expected there that chance cannot explain it

  void validate(size_t actions) const;
  // A fence that bars every action leaves the choice to the logging policy.
  bool bars_all(size_t actions) const { return first == 0 && last + size_t{1} == actions; }
  // For each point, whether it lies in the region where the fence bars its actions.
  std::vector<bool> beyond(const InputValues& values, size_t points) const;
};

// `usual` has the usual action or amount at each step. `others` are further inputs, likeliest to
// matter first. Fences on those need more evidence, since a policy would not otherwise read them.
std::vector<Fence> fences_of(const Observations& seen, const Subset& inputs,
                             const std::vector<int>& others, std::span<const double> usual,
                             bool of_amounts);

// Fences on the outer 0.1% at each end of a column of numbers, and on values tied with those. They
// bar every action, and none of them is clear.
std::vector<Fence> tail_fences(const Observations& seen, int input);

}  // namespace fsee
