// Finds the features that the agent's actions move, and the false parents among the other features.
#pragma once

#include "fsee/network/network.hpp"

namespace fsee {

// For each feature, the count of its rarest value so far if that is worth a detour, and else 0.
std::vector<Row> rare_counts(const Log& log);

// Whether the action is among the ancestors of any of `features`.
bool follows_action(const Log& log, const Network& network, const Subset& features);

// Those of `features` that follow the action or have a rare value, and any other with a value that
// is too new to judge.
Subset movable_features(const Log& log, const Network& network, const Subset& features);

// A feature is steered (controllable) if the action or a steered feature is its parent, and its
// parents save over kSteeredShare of the code length that its previous value leaves. So noise that
// the action only biases is not steered. Every feature must have been searched.
Subset steered_features(const Log& log, const Network& network);

// Where a table lacks some true parents, a slowly changing feature can be a proxy for them, since
// the agent explores one region at a time. Such a stand-in adds nothing given the action and the
// controllable features, `steered`. Returns the parents of the reward, termination and `steered`
// that no test shows to be more than stand-ins.
Subset stand_ins(const Log& log, const Network& network, const Subset& steered);

}  // namespace fsee
