// Chooses where a binary feature's table gives way to noisy-ORs over many flags, by code length.
#pragma once

#include "fsee/model/noisy_or.hpp"

namespace fsee {

// The tables of `feature` for its `groups` of actions, with noisy-ORs over the binary features
// `flags` where those shorten the code. `steps` are by action. Groups may be merged.
std::vector<CausedTable> find_weak_causes(const Log& log, int feature,
                                          const std::vector<std::vector<Row>>& steps,
                                          std::vector<Domain> groups, const Subset& flags);

}  // namespace fsee
