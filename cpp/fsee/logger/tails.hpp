// Fences on the ends of a column, which turn back a policy that would drive it past the log.
#pragma once

#include "fsee/logger/fences.hpp"

namespace fsee {

// Fences on the outer `share` of steps, and at least the outliers, at each end of the numeric
// `inputs`. They allow only the logging policy's likeliest action if it `has_habit`, and else only
// the action that moves the column furthest inward. None has `is_clear` set.
std::vector<Fence> tail_fences(const Observations& seen, const Subset& inputs, double share,
                               bool has_habit);

}  // namespace fsee
