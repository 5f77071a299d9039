// AutoFSEE's tuned numbers, and what each trades off. The numbers that it shares with a log's
// policy are in plan/constants.hpp and network/constants.hpp.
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
// A reward of more terms is slower to search, so the gap is at least this times terms^2.
inline constexpr double kGapATermSquared = 0.1;
// Each search is followed by a plan, so the gap is also at least a backup's operations over this.
inline constexpr double kOperationsAGapStep = 50'000;
// While seeking, a feature's first change brings the search forward to this share of the gap.
inline constexpr double kHastenedGapShare = 0.2;

// ---- How hard to search. More work finds interactions of higher order, and slows each step.
// The processor cycles, roughly, that each step earns for sweeps, and again for planning.
inline constexpr double kWorkPerStep = 200'000;
inline constexpr double kMaxSearchWork = 2e9;
// Work is saved up for a deep search each time that the log has grown by this factor.
inline constexpr double kDeepSearchGrowth = 1.5;
inline constexpr double kShallowSearchDivisor = 50;  // other searches get this many times less

// ---- When and how hard to plan. Fresher and longer plans waste fewer steps, and take more time.
inline constexpr size_t kExploringBackups = 15;  // each plan starts from the last
inline constexpr size_t kGreedyBackups = 200;
// While exploring, plain values only set the unknown state's value, which moves slowly.
inline constexpr size_t kExploringPlainBackups = 2;
// A step is novel if it is among the first visits to a table's cell, or to a covered joint state.
inline constexpr Row kNovelCellVisits = 12;
inline constexpr Row kNovelJointVisits = 2;
// After a novel step, replanning waits only the w steps that earn its work. Otherwise it waits
//   kIdleWaitFactor * w + min(steps / kIdleWaitDivisor, kMaxIdleWait).
inline constexpr double kIdleWaitFactor = 4;
inline constexpr double kIdleWaitDivisor = 50;
inline constexpr double kMaxIdleWait = 200;

// ---- The bonus (exploration_bonus.hpp). Larger bonuses find more, and earn less meanwhile.
// The reward's width is z standard errors, with z^2 = ln(steps) / this. UCB1 would have 1/2.
inline constexpr double kConfidenceDivisor = 3;
// For fitted values, the unknown state is worth this many reward ranges more than an ordinary one.
inline constexpr double kUnknownAdvantage = 2;
// Poor reward cells get about this many times sqrt(steps) visits in all, in case of a rare reward.
inline constexpr double kRareRewardVisits = 2;
// A reward cell's bonus, in deviations of the reward, once it has had its share of those visits.
inline constexpr double kRareRewardDeviations = 2;
inline constexpr double kMaxRareRewardFactor = 2;  // caps the bonus's growth with fewer visits
// Joint states are covered only if the model is this accurate; else they cannot be steered to.
inline constexpr double kMinCoverAccuracy = 0.25;
// Covering asks for at most this many times sqrt(steps) visits in all, beyond the first to each.
inline constexpr double kCoverVisits = 4;
// In a graph whose steps are noisy, covering adds at most this much to a pair's n0.
inline constexpr double kMostNoisyPairVisits = 2.5;
// An action with parts is random with chance this / (this + steps), since no count of visits says
// which parts have been tried too little to show their effects.
inline constexpr double kRandomPartsSteps = 100;

// ---- Which planner (planner_choice.hpp), by the operations of one exact backup.
inline constexpr double kCheapOperations = 1e5;
// The operations affordable: max(kEarlyExactOperations, kExactOperationsAStep * steps).
inline constexpr double kEarlyExactOperations = 1e6;
inline constexpr double kExactOperationsAStep = 10'000;
// Caps on a graph's pairs and edges, in all and per step, since each search rebuilds the graph.
inline constexpr double kMostGraphSize = 1 << 19;
inline constexpr double kGraphSizeAStep = 50;

// ---- The focus (focus.cpp). A wider one finds rewards that need more features, and plans slower.
inline constexpr double kMaxFocusPairs = 1 << 15;  // state-action pairs
// A larger focus is searched again with alpha divided by this. The result is taken if it
// has `kMinShrinkage` times fewer states: a smaller gain is not worth losing a weak true parent.
inline constexpr double kStrictAlphaDivisor = 1000;
inline constexpr double kMinShrinkage = 16;
// A feature outside the focus is searched every time if its parents explain this share of its
// entropy, and otherwise only when the log has grown by `kRescreenGrowth`.
inline constexpr double kPromisingShare = 0.3;
inline constexpr double kRescreenGrowth = 1.5;

// ---- Steering (steering.hpp). kSteeredShare is in plan/constants.hpp.
// A value with at most this many visits is too new to say whether it can be steered to.
inline constexpr Row kUntestedVisits = 40;
// Stand-ins are sought only if the steered states number at most this share of the steps.
inline constexpr double kMostStrataShare = 0.25;
inline constexpr double kStandInAlpha = 1e-4;
// A parent of the reward is doubted if the steered state leaves at most this share of the variance.
inline constexpr double kUntoldRewardShare = 0.2;
// A doubted parent is refuted if it explains less than this share of the reward's variance.
inline constexpr double kLeastRewardGain = 0.02;
// A value is rare if it has under this share of an even split, and also under
// `kRareValueVisits` * sqrt(steps * actions) visits, so that detours to it take ever less time.
inline constexpr double kRareValueShare = 0.25;
inline constexpr double kRareValueVisits = 2;

}  // namespace fsee::auto_fsee
