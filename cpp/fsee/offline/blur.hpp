// Removes the bias from judging a continuous action by the range of offsets that holds it.
//
// The logged actions in a range scatter about the policy's, so a blurred policy is what is judged.
// The bias is about linear in the blur's variance. So the policy is judged again with more blur,
// and its gain is extrapolated to none, as in SIMEX (Cook and Stefanski, 1994).
#pragma once

#include "fsee/fitted_q/evaluation.hpp"
#include "fsee/offline/choices.hpp"

namespace fsee {

struct WiderBlur {
  // By point, `actions` are the policy's, or negative if not judged, and `chosen` their ranges.
  // `logged` are the logged actions, by step.
  WiderBlur(const Amounts& amounts, const Situation& situation, std::span<const Code> logged,
            std::span<const int> actions, std::span<const Code> chosen);

  // Whether enough blur could be added to extrapolate from.
  bool is_usable() const { return variance > 0 && added > variance; }
  // Corrects `found`, the evaluation of `chosen`, given `wider`, the evaluation of `choices`.
  void extrapolate(const Evaluation& wider, Evaluation& found) const;

  std::vector<Code> choices;  // `chosen`, each moved up or down at random with no change in mean
  double variance = 0, added = 0;  // the blur of `chosen`, and the rise with `choices`, summed
};

}  // namespace fsee
