// Finds when an environment's dynamics or reward changed, by comparing recent steps with earlier
// ones that had the same state and action.
#pragma once

#include "fsee/data/log.hpp"

namespace fsee {

// The first step after the change, or 0 if there was none near or after step `searched_at`. The
// state is the joint value of `features`, and `starts` are the episodes' first steps. Hidden state
// makes any two periods differ, so the recent steps must differ from the earlier ones by far more
// than the earlier periods differ from each other.
size_t change_point(const Log& log, const Subset& features, size_t searched_at,
                    std::span<const size_t> starts);

// Whether the mean reward since the last search is decisively below that of the steps shortly
// before it. This is cheap, so it can call for an early search. `deviation` is the rewards' spread.
bool reward_fell(std::span<const double> rewards, size_t searched_at, double deviation);

}  // namespace fsee
