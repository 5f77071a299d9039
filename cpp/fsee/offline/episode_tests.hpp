// Tests of where a log's episodes end, for logs that do not say.
#pragma once

#include "fsee/data/observations.hpp"

namespace fsee {

// Whether early stops are terminations: a step's state, action or reward predicts them, which it
// would not for truncations. `seen` must hold every feature.
bool cuts_end_task(const Observations& seen, int threads);

// Whether a step's action predicts the next value of any of `features` or, for those that the log
// is `sorted` by, the change to the next value. `seen` must hold every feature.
bool action_sways_next(const Observations& seen, const Subset& features, const Subset& sorted,
                       const Subset& clocks, int threads);

}  // namespace fsee
