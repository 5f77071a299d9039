// The trace of an unlogged cause that lasts for an episode, such as a patient's frailty.
//
// An episode's leaning is the mean of its actions, less what the logged columns predict of them.
// With the leanings in a regression, actions are compared within episodes (Mundlak, 1978), and such
// a cause cancels.
#pragma once

#include "fsee/data/observations.hpp"

namespace fsee {

// By point, for each of a few functions of the action. Empty unless such a cause shows: the actions
// of each half of an episode must go with the other half's actions, and with its rewards. A late
// effect, or a logging policy that heeds rewards, would link the halves in one direction only.
// What `inputs` and the `other` columns explain is first taken out of the actions and the rewards.
std::vector<std::vector<double>> leanings_of(const Observations& seen, const Subset& inputs,
                                             std::span<const std::vector<double>> other = {});

}  // namespace fsee
