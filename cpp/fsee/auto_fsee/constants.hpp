// Every tuned number that is AutoFSEE's own, and what it trades off. Those that it shares with a
// log's policy are in plan/constants.hpp and search/constants.hpp.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::auto_fsee {

// The limit on actions times one feature's values, since visits to each such pair are counted.
inline constexpr size_t kMaxActionValuePairs = 1 << 23;

// ---- When to search (auto_fsee.cpp). Shorter gaps find structure sooner, and cost more a step.
// The gap is a share of the log's length, so that a step costs no more late in a run:
//   share = min(kMaxGapShare, base + steps / kGapGrowthSteps).
inline constexpr double kGapShare = 0.1;        // the base
inline constexpr double kEagerGapShare = 0.04;  // the base while seeking, or before `kEagerSteps`
inline constexpr size_t kEagerSteps = 300;
inline constexpr double kGapGrowthSteps = 40'000;
inline constexpr double kMaxGapShare = 0.5;
inline constexpr double kMinGap = 4;  // steps

// ---- How hard to search. More work finds interactions of higher order, and slows each step.
// The processor cycles, roughly, that each step earns for sweeps, and again for planning.
inline constexpr double kWorkPerStep = 200'000;
inline constexpr double kMaxSearchWork = 2e9;
// Work is saved up for a deep search each time that the log has grown by this factor.
inline constexpr double kDeepSearchGrowth = 1.5;
inline constexpr double kShallowSearchDivisor = 50;  // the others get this many times less

// ---- When and how hard to plan. Fresher and longer plans waste fewer steps, and take more time.
inline constexpr size_t kExploringBackups = 15;  // each plan starts from the last
inline constexpr size_t kGreedyBackups = 200;
// While exploring, plain values only set the unknown state's worth, which moves slowly.
inline constexpr size_t kExploringPlainBackups = 2;
// A step is novel if it is among the first visits to a table's cell, or to a covered joint state.
inline constexpr Row kNovelCellVisits = 12;
inline constexpr Row kNovelJointVisits = 2;
// After a novel step, a plan waits only until its work is earned. With none it waits
//   kIdleWaitFactor * that + min(steps / kIdleWaitDivisor, kMaxIdleWait).
inline constexpr double kIdleWaitFactor = 4;
inline constexpr double kIdleWaitDivisor = 50;
inline constexpr double kMaxIdleWait = 200;

// ---- The exploration bonus (exploration_bonus.hpp). Larger bonuses find more, and earn less
// meanwhile.
// The reward's width is z standard errors, with z^2 = ln(steps) / this. UCB1 would have 1/2.
inline constexpr double kConfidenceDivisor = 3;
// For rollouts, the unknown state is worth this many reward ranges more than an ordinary one.
inline constexpr double kUnknownAdvantage = 2;
// Poor reward cells get about this many times sqrt(steps) visits in all, in case of a rare reward.
inline constexpr double kRareRewardVisits = 2;
// Their bonus, in deviations of the reward, once they have had those visits.
inline constexpr double kRareRewardDeviations = 2;
inline constexpr double kMaxRareRewardFactor =
    2;  // with fewer visits, at most this many times more
// Joint states are covered only if the model is this accurate; else they cannot be steered to.
inline constexpr double kMinCoverAccuracy = 0.25;
// Covering asks for at most this many times sqrt(steps) visits in all, beyond the first to each.
inline constexpr double kCoverVisits = 4;

// ---- The focus (focus.cpp). A wider one finds rewards that need more features, and plans slower.
inline constexpr double kMaxFocusPairs = 1 << 15;  // of a state and an action
// A focus past that size is searched again with alpha divided by this. The result is taken if it
// has `kMinShrinkage` times fewer states: a smaller gain is not worth losing a weak true parent.
inline constexpr double kStrictAlphaDivisor = 1000;
inline constexpr double kMinShrinkage = 16;
// A feature is predictable if its parents explain this share of its entropy. From half of that, it
// is searched every time; below, only when the log has grown by `kRescreenGrowth`.
inline constexpr double kPredictableShare = 0.6;
inline constexpr double kRescreenGrowth = 1.5;
// A value is rare if it has under this share of an even split, and also under
// `kRareValueVisits` * sqrt(steps * actions) visits, so that detours to it take ever less time.
inline constexpr double kRareValueShare = 0.25;
inline constexpr double kRareValueVisits = 2;
// A feature is still if it changes at most once in this many steps, and `kStillSlack` times more.
inline constexpr size_t kStillSteps = 100;
inline constexpr size_t kStillSlack = 2;

}  // namespace fsee::auto_fsee
