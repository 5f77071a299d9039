// Finds when an environment's dynamics or reward changed, by comparing recent steps with earlier
// ones that had the same state and action.
#pragma once

#include "fsee/data/agent_log.hpp"
#include "fsee/data/log.hpp"

namespace fsee {

// The ascending steps, near or after `searched_at`, at which to look for a change. Empty if the log
// has too few steps or episodes to show one.
std::vector<size_t> possible_changes(const AgentLog& log, size_t searched_at);

// The one of `splits` at which the rules changed, or 0 if they did not. The state is the joint
// value of `features`. Hidden state makes any two periods differ, so the recent steps must differ
// from the earlier ones by far more than the earlier periods differ from each other.
size_t change_point(const Log& log, const Subset& features, std::span<const size_t> splits);

// Whether the mean reward since the last search is decisively below that of the steps shortly
// before it. This is cheap, so it can call for an early search. `deviation` is the rewards' spread.
bool reward_fell(std::span<const double> rewards, size_t searched_at, double deviation);

}  // namespace fsee
