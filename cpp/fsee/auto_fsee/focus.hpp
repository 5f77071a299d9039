// What AutoFSEE attends to: the necessary features, and others while the reward gives no lead.
#pragma once

#include "fsee/search/network.hpp"

namespace fsee {

struct Focus {
  Network network;
  Subset features;       // closed under parents
  bool seeking = false;  // see `is_seeking`
};

// Whether the reward is rare or unexplained, so that it gives no lead.
bool is_seeking(const NetworkSearch& search, const Network& network);

// Searches the log again. While seeking, the focus takes in features that the agent can predict and
// steer, since it can then cover their joint values, and features with a rare value that it can
// steer towards. With `select` off it holds every feature.
Focus refocus(const Log& log, Network network, double work, bool select);

}  // namespace fsee
