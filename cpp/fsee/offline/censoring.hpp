// Whether episodes that stop without terminating are only cut short.
#pragma once

#include "fsee/data/observations.hpp"

namespace fsee {

// A mere cut has nothing to do with the task. So the stops are ends of the task if the state, the
// action or the reward of a step tells whether one follows. `seen` must hold every feature.
bool cuts_end_task(const Observations& seen, int threads);

}  // namespace fsee
