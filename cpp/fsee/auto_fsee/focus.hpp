// Chooses the features that AutoFSEE plans on: the necessary ones, and others worth exploring.
#pragma once

#include "fsee/network/network.hpp"

namespace fsee {

struct Focus {
  Network network;
  Subset features;       // closed under parents
  bool seeking = false;  // see `is_seeking`
  Subset fallback;       // a subset of `features`, used if they would need fitted values
};

// Whether the reward is rare or has no known parent, so that it cannot guide exploration.
bool is_seeking(const NetworkSearch& search, const Network& network);

// Searches the log again. The focus adds the steered features that descend from a necessary one.
// While seeking it adds all steered features, so that the agent can cover their joint values, and
// features with a rare value that the action may reach. With `select` off it holds every feature.
Focus refocus(const Log& log, Network network, double work, bool select);

}  // namespace fsee
