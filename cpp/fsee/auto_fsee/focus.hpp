// What AutoFSEE attends to: the necessary features, and others while the reward gives no lead.
#pragma once

#include "fsee/network/network.hpp"

namespace fsee {

struct Focus {
  Network network;
  Subset features;       // closed under parents
  bool seeking = false;  // see `is_seeking`
  Subset fallback;       // a part of them, to plan on if they all would need fitted values
};

// Whether the reward is rare or unexplained, so that it gives no lead.
bool is_seeking(const NetworkSearch& search, const Network& network);

// Searches the log again. The focus takes in the steered features that follow a necessary one.
// While seeking it takes in all of them, so that the agent can cover their joint values, and those
// with a rare value that it may be able to steer to. With `select` off it holds every feature.
Focus refocus(const Log& log, Network network, double work, bool select);

}  // namespace fsee
