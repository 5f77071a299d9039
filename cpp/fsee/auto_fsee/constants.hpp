// AutoFSEE's tuned numbers, and what each trades off. The numbers that it shares with offline
// policies are in plan/constants.hpp and network/constants.hpp.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::auto_fsee {

// The limit on actions times one feature's values, since visits to each such pair are counted.
inline constexpr size_t kMaxActionValuePairs = 1 << 23;

// ---- Telling real-valued features from discrete ones (amounts.hpp). One with at most this many
// values is discrete, unless most were reached only once or they are closely spaced fractions.
inline constexpr size_t kFewValues = 24;
inline constexpr double kMostLevels = 1000;  // fractions under range / this apart are real-valued
// A feature is discrete if two steps with the same action move it by the same distance with at
// least this probability. A move that slips in any of three directions has 1/3.
inline constexpr double kLatticeShare = 0.3;
// An outcome is not smooth in a feature if its variance between neighbouring values, net of noise,
// exceeds kRoughShare of that between all values, and also kRoughErrors standard errors.
inline constexpr double kRoughShare = 0.4, kRoughErrors = 4;

// ---- Decisive evidence has a log p below `kDecisiveLogP`, and saves `kDecisiveNats` a step. It is
// needed to add an earlier action as a feature, since that is also a proxy for any missed parent,
// and to declare that the environment changed, since a false alarm discards the log.
inline constexpr double kDecisiveLogP = -20, kDecisiveNats = 0.05;

// ---- Derived features (derived.hpp).
// The most feature pairs whose difference is tested, and the fewest values that a pair must share.
inline constexpr size_t kMostDifferences = 200, kFewestDifferenceValues = 5;
// The difference of two features is added only if what they explain of the reward singly, and given
// the difference, totals under this share of what the difference explains.
inline constexpr double kMostBeyondDifference = 0.5;

// ---- Changes in the environment (change_point.hpp). The excess G statistic of recent against
// earlier steps must be this many times that between earlier periods.
inline constexpr double kChangeRatio = 30;
// In an episodic task, the steps after a change must span at least this many episodes.
inline constexpr size_t kRecentEpisodes = 4;
// A state-action pair is tested for a change only if it had this many earlier visits.
inline constexpr std::ptrdiff_t kSettledVisits = 20;
// A change is sought at kSplits steps, from the share kEarliestChange of the log last searched, as
// it may have been too new to show then. The steps before it are split into kEras periods.
inline constexpr double kEarliestChange = 0.75;
inline constexpr size_t kSplits = 32, kEras = 8;

// ---- Steps between structure searches (auto_fsee.cpp). Fewer learn sooner, and cost more a step.
// The gap is the share sqrt(steps / this) of the log, and at most all of it, so that a step costs
// no more late in a run.
inline constexpr double kDoublingSteps = 90'000;
inline constexpr double kMinGap = 4;  // the fewest steps between structure searches
// Planning on real values is slow: it starts at kFirstRealStep, and recurs as the log grows by
// kRealGapShare.
inline constexpr double kFirstRealStep = 50, kRealGapShare = 0.2;
// The wait for a structure search is cut to this share if the reward falls, or if a planned feature
// takes a new value. While the reward is rare or unexplained, any feature's new value counts.
inline constexpr double kHastenedGapShare = 0.2;

// ---- How hard to search. More work finds interactions of higher order, and slows each step.
// The processor cycles, roughly, that each step allows for structure search, and again for plans.
inline constexpr double kWorkPerStep = 200'000;
inline constexpr double kMaxSearchWork = 2e9;
// Each time that the log has grown by this factor, a structure search gets the full work budget,
// and features that are not planned on are screened again.
inline constexpr double kDeepSearchGrowth = 1.5;
inline constexpr double kShallowSearchDivisor = 50;  // other searches get the full budget over this

// ---- When and how hard to plan. Fresher and longer plans waste fewer steps, and take more time.
inline constexpr size_t kExploringBackups = 15;  // backups per plan, warm-started from the last
// Backups with no bonus per exploring plan. They only set the optimistic value of unknown states.
inline constexpr size_t kExploringPlainBackups = 2;
// A step is novel, and hastens replanning, within this many visits to a table cell or whole state.
inline constexpr Row kNovelVisits = 12;
// Let w be the steps whose work budget pays for a plan. After a novel step, replanning waits w
// steps, and otherwise this * w + min(sqrt(steps), kHastenedGapShare * the gap between searches).
inline constexpr double kIdleWaitFactor = 4;

// ---- The bonus (exploration_bonus.hpp). Larger bonuses find more, and earn less meanwhile.
// The reward's confidence width is z standard errors: z^2 = ln(steps) / this. UCB1 would have 1/2.
inline constexpr double kConfidenceDivisor = 3;
// A one-step exploration bonus gives a wholly uncertain action this many times the reward's range.
inline constexpr double kUnknownAdvantage = 2;
// Bonuses seek this * sqrt(steps) visits to the reward's cells in all, and this * sqrt(steps *
// actions) to a feature's rare value, so that exploring takes an ever smaller share of the time.
inline constexpr double kRareVisits = 2;
// A reward cell's bonus, in the reward's standard deviations, once it has had its share of visits.
inline constexpr double kRareRewardDeviations = 2;
inline constexpr double kMaxRareRewardFactor = 2;  // caps the rare-reward bonus's multiplier
// The budget for repeat visits, over all state-action pairs together, is this * sqrt(steps).
inline constexpr double kCoverVisits = 4;
// With action parts or real values, the agent acts at random with probability n / (n + steps),
// since no visit count shows which actions are undertried. These are n for the two cases.
inline constexpr double kRandomPartsSteps = 100, kRandomRealSteps = 10;

// ---- Which planner (planner_choice.hpp). An exact backup of up to this many operations is cheap.
inline constexpr double kCheapOperations = 1e5;
// An exact backup may cost max(kEarlyExactOperations, kExactOperationsAStep * steps) operations.
inline constexpr double kEarlyExactOperations = 1e6;
inline constexpr double kExactOperationsAStep = 10'000;
// Caps on the state graph's pairs plus edges, in all and per step, since each search rebuilds it.
inline constexpr double kMostGraphSize = 1 << 19;
inline constexpr double kGraphSizeAStep = 50;

// ---- The focus: the features planned on (focus.cpp). More find more rewards, and plan slower.
inline constexpr double kMaxFocusPairs = 1 << 15;  // the most state-action pairs of a small focus
// While the reward is rare or unexplained, a feature is explored only if the joint states seen,
// times the actions, stay within kCoverablePairs + kCoverablePairsAStep * steps.
inline constexpr double kCoverablePairs = 1000, kCoverablePairsAStep = 1.0 / 3;
// Features with over kMaxFocusPairs state-action pairs are searched again with alpha divided by
// this. Unless that leaves kMinShrinkage times fewer states, it is not worth losing a weak parent.
inline constexpr double kStrictAlphaDivisor = 1000;
inline constexpr double kMinShrinkage = 16;

// ---- Steered (controllable) features (steering.hpp). kSteeredShare is in plan/constants.hpp.
// A feature value with at most this many visits is too new to say whether actions can reach it.
inline constexpr Row kUntestedVisits = 40;
// Proxy parents are sought only if controllable features took at most this * steps joint values.
inline constexpr double kMostStrataShare = 0.25;
// Reward parents may be proxies if controllable features leave at most this share of its variance.
inline constexpr double kUntoldRewardShare = 0.2;
// A feature's value is rare if its visits are under this share of an even split, and also under
// `kRareVisits` * sqrt(steps * actions).
inline constexpr double kRareValueShare = 0.25;

}  // namespace fsee::auto_fsee
