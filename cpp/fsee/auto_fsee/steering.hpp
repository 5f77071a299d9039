// Finds the features that the agent's actions move, and the false parents among the other features.
#pragma once

#include "fsee/network/network.hpp"

namespace fsee {

// For each feature, the count of its rarest value so far if that is worth a detour, and else 0.
std::vector<Row> rare_counts(const Log& log);

// Whether the action is among the ancestors of any of `features`.
bool follows_action(const Log& log, const Network& network, const Subset& features);

// A feature is steered if the action or a steered feature is its parent, and its parents save over
// kSteeredShare of the code length that its previous value leaves. So noise that the action only
// tilts is not steered. Every feature must have been searched.
Subset steered_features(const Log& log, const Network& network);

// Where a table lacks some true parents, a slow feature can stand in for them, since the agent
// explores one region at a time. Such a stand-in adds nothing given `steered` and the action.
// Returns the stand-ins that no test upholds among the parents of the reward, termination
// and `steered`.
Subset stand_ins(const Log& log, const Network& network, const Subset& steered);

}  // namespace fsee
