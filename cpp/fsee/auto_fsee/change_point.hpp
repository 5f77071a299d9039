// Finds when an environment's rules changed, by comparing recent steps with earlier ones that had
// the same state and action.
#pragma once

#include "fsee/data/log.hpp"

namespace fsee {

// The first step under new rules, or 0 if there was no change near or after the last search. The
// state is the joint value of `features`, and `starts` are the episodes' first steps. Recent steps
// must differ from the earlier ones by far more than those differ among themselves, as they do if
// some of the state is hidden.
size_t change_point(const Log& log, const Subset& features, size_t searched_at,
                    std::span<const size_t> starts);

// Whether the mean reward since the last search is decisively below that of the steps shortly
// before it. This is cheap, so it can call for an early search. `deviation` is the rewards' spread.
bool reward_fell(std::span<const double> rewards, size_t searched_at, double deviation);

}  // namespace fsee
