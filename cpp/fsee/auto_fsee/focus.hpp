// Chooses the features that AutoFSEE plans on: the necessary ones, and others worth exploring.
#pragma once

#include <climits>

#include "fsee/network/network.hpp"

namespace fsee {

struct Focus {
  Network network;
  Subset features;       // the features to plan on; includes all their parents
  bool seeking = false;  // whether the reward is too rare or unexplained to guide exploration
  Subset fallback;       // a subset of `features`, used if no tabular planner suits them
};

// Whether the reward is rare or has no known parent, so that it cannot guide exploration.
bool is_seeking(const NetworkSearch& search, const Network& network);

// Updates `network` from the log, and picks the reward's ancestors and their controllable
// descendants. If the reward is rare or unexplained, it adds all controllable features, and those
// with a rare value that actions may reach. With `select` off it picks every feature. Only the
// first `explorable` features may be picked just to be explored.
Focus refocus(const Log& log, Network network, double work, bool select, int explorable = INT_MAX);

}  // namespace fsee
