// Actions that are amounts, as offsets from the amount that the logging policy usually gave.
//
// A log tries only a band of amounts in each state, and the band moves with the state. Offsets
// within it are tried everywhere, so they can be planned on and judged as a few ordered choices.
#pragma once

#include "fsee/fitted_q/feature_map.hpp"

namespace fsee {

// The choices are ranges of offsets, ascending, and then the atoms: amounts with a point mass.
struct Amounts {
  std::vector<double> values;  // of each action, ascending from 0 to 1; empty if actions are labels
  Subset atoms;                // actions that are choices of their own, such as a dose of 0
  // An offset is in units of max(spread[0], spread[1] + spread[2] * the usual amount).
  std::vector<double> spread;
  std::vector<double> edges;  // the boundaries between ranges of offsets
  std::vector<double> means;  // the mean offset in each range

  bool empty() const { return values.empty(); }
  size_t choices() const { return means.size() + atoms.size(); }
  void validate() const;

  double unit(double usual) const { return std::max(spread[0], spread[1] + spread[2] * usual); }
  double offset(double usual, Code action) const { return (values[action] - usual) / unit(usual); }
  Code choice_of(double usual, Code action) const;
  // The actions on either side of an amount, nearest first, from `lowest` to `highest`. Atoms are
  // passed over, unless they are those ends.
  std::array<Code, 2> around(double amount, Code lowest, Code highest) const;
};

struct AmountRule {
  // `amounts` are those of the actions, ascending. `design` is at the steps' points.
  AmountRule(const Design& design, const Trajectories& steps, std::span<const double> amounts);

  Amounts scale;
  std::vector<double> weights;  // coefficients that predict the usual amount from the features
};

std::vector<double> usual_amounts(const Design& design, std::span<const double> weights);

}  // namespace fsee
