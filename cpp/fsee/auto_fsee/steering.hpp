// Which features the agent's actions move, and which of the others truly bear on those.
#pragma once

#include "fsee/network/network.hpp"

namespace fsee {

// The count of the feature's rarest value so far, if that is worth a detour; else 0.
Row rare_count(const Log& log, int feature);

// Whether the action is among the ancestors of any of `features`.
bool follows_action(const Log& log, const Network& network, const Subset& features);

// A feature is steered if it reads the action or a steered feature, and its parents save much of
// the code length that its own past leaves. So noise that the action only tilts is not. Every
// feature must have been searched.
Subset steered_features(const Log& log, const Network& network);

// Where a table lacks some true parents, a slow feature can stand in for them, since the agent
// explores one region at a time. Given the joint value of `steered` and the action, it adds
// nothing. Returns such parents of the reward, termination and `steered`, if no other test holds
// them.
Subset stand_ins(const Log& log, const Network& network, const Subset& steered);

}  // namespace fsee
