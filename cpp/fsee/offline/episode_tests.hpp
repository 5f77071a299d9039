// Tests of where a log's episodes end, for logs that do not say.
#pragma once

#include "fsee/data/observations.hpp"

namespace fsee {

// A mere cut has nothing to do with the task. So the stops are ends of the task if the state, the
// action or the reward of a step tells whether one follows. `seen` must hold every feature.
bool cuts_end_task(const Observations& seen, int threads);

// Whether the action of a step tells the next value of any of `features`, or the change in one
// that is `sorted`. `seen` must hold every feature.
bool action_sways_next(const Observations& seen, const Subset& features, const Subset& sorted,
                       const Subset& clocks, int threads);

}  // namespace fsee
