// Finds the features that the agent's actions move, and the false parents among the other features.
#pragma once

#include "fsee/network/network.hpp"

namespace fsee {

// For each feature, the count of its rarest value if that is rare enough to explore, and else 0.
std::vector<Row> rare_counts(const Log& log);

// Whether the action is among the ancestors of any of `features`.
bool follows_action(const Log& log, const Network& network, const Subset& features);

// The features that actions may change: those of `features` that descend from the action or have a
// rare value, and any other feature whose rare value has too few visits to tell.
Subset movable_features(const Log& log, const Network& network, const Subset& features);

// A feature is steered (controllable) if the action or a steered feature is its parent, and its
// parents save over kSteeredShare of the code length that its previous value leaves. So noise that
// the action only biases is not steered. Every feature must have been searched.
Subset steered_features(const Log& log, const Network& network);

// Returns the parents of the reward, of termination and of the controllable features (`steered`)
// that seem mere proxies: they add nothing given the action and `steered`. The agent explores one
// region at a time, so a slowly changing feature can be a proxy for parents that a table lacks.
Subset stand_ins(const Log& log, const Network& network, const Subset& steered);

}  // namespace fsee
