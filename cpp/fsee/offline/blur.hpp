// Removes the bias from evaluating a continuous action as the bin of logged actions that holds it.
//
// The logged actions in a bin scatter about the policy's, so a blurred policy is what is evaluated.
// The bias is about linear in the blur's variance. So the policy is evaluated again with more blur,
// and its gain is extrapolated to none, as in SIMEX (Cook and Stefanski, 1994).
#pragma once

#include "fsee/fitted_q/evaluation.hpp"
#include "fsee/offline/choices.hpp"

namespace fsee {

struct WiderBlur {
  // Adds noise to a policy's binned actions. By state, `actions` are the policy's, or negative if
  // not evaluated, and `chosen` their bins. `logged` are the logged actions, by step.
  WiderBlur(const Amounts& amounts, const Situation& situation, std::span<const Code> logged,
            std::span<const int> actions, std::span<const Code> chosen);

  // Whether the added noise exceeds the binning's own variance, as extrapolation needs.
  bool is_usable() const { return variance > 0 && added > variance; }
  // Extrapolates `found`, the policy's evaluation, to no binning, from `wider`, that of `choices`.
  // Widens its margin too, since the reward may have kinks or jumps within a bin or two.
  void extrapolate(const Evaluation& wider, Evaluation& found) const;

  std::vector<Code> choices;       // the policy's bins, moved up or down at random, unbiased
  double variance = 0, added = 0;  // summed variances: from binning, and from the moves
};

}  // namespace fsee
