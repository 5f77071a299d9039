// Whether a policy keeps to the states that a log covers.
//
// An action may have been tried in nearly every logged state, and still lead to states that the log
// never reached. So each column is followed alone under the policy, as a Markov chain whose moves
// are those of the logged steps that took the policy's action.
#pragma once

#include "fsee/data/observations.hpp"

namespace fsee {

// How a policy's action at a step relates to the log.
enum class Agreement : std::uint8_t { kTaken, kTriedNearby, kUntried };

// The share of the policy's steps that `column` would spend past the numbers, or at the labels,
// where the log shows the policy's action.
double share_uncovered(const Trajectories& steps, const Observed& column,
                       std::span<const Agreement> agreements);

}  // namespace fsee
