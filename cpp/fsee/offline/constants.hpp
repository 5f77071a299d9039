// The tuned numbers of a log's policy, and what each trades off. Those that it shares with AutoFSEE
// are in plan/constants.hpp and search/constants.hpp.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::offline {

// The penalty (penalty.hpp). Larger ones keep closer to what the log tried, and gain less on it.
inline constexpr double kStandardErrors = 1;  // taken off each reward
// For rollouts, the unknown state is worth this many reward ranges less than an ordinary one.
inline constexpr double kUnknownDisadvantage = 2;
// An action counts as avoided in a state once the state has this many visits for each action. With
// fewer, some actions go untried by chance.
inline constexpr double kVisitsToShowAvoidance = 10;

// A fixed log cannot explore to make up for the noise in joint counts. So the model weighs this
// many times more against them, unless they are needed to correct an ending or an inexact reward.
inline constexpr double kWellFittedModelTrust = 20;

// The policy is planned once, so this only bounds the time of a discount near 1.
inline constexpr size_t kBackups = 1000;

}  // namespace fsee::offline
