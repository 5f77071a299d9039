// Bins a continuous action (an "amount") by its offset from the logging policy's predicted action.
//
// A log tries only a band of amounts in each state, and the band moves with the state. Offsets
// within it are tried everywhere, so they can be planned on and judged as a few ordered choices.
#pragma once

#include "fsee/fitted_q/feature_map.hpp"

namespace fsee {

// Codes a continuous action as a choice: a bin of its offset from the logging policy's predicted
// ("usual") action, or else an atom (point mass). Bins come first, ascending.
struct Amounts {
  std::vector<double> values;  // by action code, ascending from 0 to 1; empty if discrete
  Subset atoms;                // actions with a point mass, such as a dose of 0
  // An offset is in units of max(spread[0], spread[1] + spread[2] * the predicted action).
  std::vector<double> spread;
  std::vector<double> edges;  // the boundaries between bins of offsets
  std::vector<double> means;  // the mean offset in each bin

  bool empty() const { return values.empty(); }
  size_t choices() const { return means.size() + atoms.size(); }
  void validate() const;

  double unit(double usual) const { return std::max(spread[0], spread[1] + spread[2] * usual); }
  double offset(double usual, Code action) const { return (values[action] - usual) / unit(usual); }
  Code choice_of(double usual, Code action) const;
  // The two action codes on either side of `amount`, nearest first, within `lowest` to `highest`.
  // Atoms (point masses) are skipped, unless they are those ends.
  std::array<Code, 2> around(double amount, Code lowest, Code highest) const;
};

struct AmountRule {
  // A robust regression of the logged action on `design`. `amounts` is by action code, ascending.
  AmountRule(const Design& design, const Trajectories& steps, std::span<const double> amounts);

  Amounts scale;
  std::vector<double> weights;  // coefficients that predict the action from the features
};

}  // namespace fsee
