// AutoFSEE's tuned numbers, and what each trades off. The numbers that it shares with offline
// policies are in plan/constants.hpp and network/constants.hpp.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::auto_fsee {

// The limit on actions times one feature's values, since visits to each such pair are counted.
inline constexpr size_t kMaxActionValuePairs = 1 << 23;

// ---- Telling continuous features (amounts) from discrete ones; see amounts.hpp. A feature with at
// most `kFewValues` distinct values is discrete, unless most of them were reached only once.
inline constexpr size_t kFewValues = 24;
inline constexpr double kMostLevels = 1000;  // the most levels of a discrete feature in fractions
// A feature moves on a lattice if two steps with one action move it as far with this chance. A
// move that slips in any of three directions has 1/3.
inline constexpr double kLatticeShare = 0.3;
// An outcome is rough in a feature if neighbouring values show this share of the variance between
// values, by this many standard errors.
inline constexpr double kRoughShare = 0.4, kRoughErrors = 4;

// ---- Decisive evidence has a log p below `kDecisiveLogP`, and saves `kDecisiveNats` for each
// step. An earlier action needs it to be a parent, since it also stands in for any parent that was
// missed. A change of the rules needs it too, since a false alarm forgets the log.
inline constexpr double kDecisiveLogP = -20, kDecisiveNats = 0.05;

// ---- Derived features (derived.hpp).
// Differences are tried for this many pairs of features, whose values are the same and this many.
inline constexpr size_t kMostDifferences = 200, kFewestDifferenceValues = 5;
// Two features act by their difference if, alone and beyond it, they tell this share of what it
// does.
inline constexpr double kMostBeyondDifference = 0.5;

// ---- Changes of the rules (change_point.hpp).
// Recent steps must differ from earlier ones by this many times as much as those do among
// themselves.
inline constexpr double kChangeRatio = 30;
// Where episodes end, the recent steps span at least this many episodes, and the earlier ones at
// least `kEras`.
inline constexpr size_t kRecentEpisodes = 4;
// A table's cell shows a change only if it had this many earlier visits.
inline constexpr std::ptrdiff_t kSettledVisits = 20;
// A change is sought from this share of the last search's steps on, since it may have been too new
// to show then. It is placed at the best of `kSplits` steps, and the steps before form `kEras`
// eras.
inline constexpr double kEarliestChange = 0.75;
inline constexpr size_t kSplits = 32, kEras = 8;

// ---- Steps between structure searches (auto_fsee.cpp). Fewer learn sooner, and cost more a step.
// The gap is the share sqrt(steps / this) of the log, and at most all of it, so that a step costs
// no more late in a run.
inline constexpr double kDoublingSteps = 90'000;
inline constexpr double kMinGap = 4;  // the fewest steps between structure searches
// A grid is dear, so it is first tried at this step, and then after this share of the log.
inline constexpr double kFirstGridStep = 50, kGridGapShare = 0.2;
// The wait for a search is cut to this share by a fall in the reward, and by a new value of a
// feature that is planned on or, while seeking a reward, of any feature.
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
inline constexpr size_t kExploringBackups = 15;  // per plan; each starts from the last plan
inline constexpr size_t kGreedyBackups = 200;
// Backups with no bonus, while exploring. They only set the unknown state's slow-moving value.
inline constexpr size_t kExploringPlainBackups = 2;
// A step is novel, and hastens replanning, within this many visits to a table cell or whole state.
inline constexpr Row kNovelVisits = 12;
// After a novel step, replanning waits the w steps whose work budget pays for a plan. Otherwise it
// waits this * w, plus the less of sqrt(steps) and the hastened gap between searches.
inline constexpr double kIdleWaitFactor = 4;

// ---- The bonus (exploration_bonus.hpp). Larger bonuses find more, and earn less meanwhile.
// The reward's confidence width is z standard errors: z^2 = ln(steps) / this. UCB1 would have 1/2.
inline constexpr double kConfidenceDivisor = 3;
// For fitted values, the unknown state is worth this many reward ranges more than an ordinary one.
inline constexpr double kUnknownAdvantage = 2;
// A rare value of a feature, and the reward's cells together, are worth this times sqrt(steps)
// visits, so that detours to them take ever less time.
inline constexpr double kRareVisits = 2;
// A reward cell's bonus, in standard deviations, once it has had its share of kRareVisits.
inline constexpr double kRareRewardDeviations = 2;
inline constexpr double kMaxRareRewardFactor = 2;  // caps the rare-reward bonus's multiplier
// Exploring all state-action pairs asks for at most this * sqrt(steps) repeat visits in all.
inline constexpr double kCoverVisits = 4;
// An action with parts, or on a grid, is random with chance n / (n + steps), since no count of
// visits says what has been tried too little to show its effects. These are the n.
inline constexpr double kRandomPartsSteps = 100, kRandomGridSteps = 10;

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
// While seeking a reward, a feature is explored only if the joint states met, times the actions,
// stay under the first of these plus the second for each step. More covers more, and each slower.
inline constexpr double kCoverablePairs = 1000, kCoverablePairsAStep = 1.0 / 3;
// A focus over kMaxFocusPairs is searched again with alpha divided by this. The result is taken if
// it has `kMinShrinkage` times fewer states: less is not worth losing a weak true parent.
inline constexpr double kStrictAlphaDivisor = 1000;
inline constexpr double kMinShrinkage = 16;

// ---- Steered (controllable) features (steering.hpp). kSteeredShare is in plan/constants.hpp.
// A feature value with at most this many visits is too new to say whether actions can reach it.
inline constexpr Row kUntestedVisits = 40;
// Proxy parents are sought only if controllable features took at most this * steps joint values.
inline constexpr double kMostStrataShare = 0.25;
// Reward parents may be proxies if controllable features leave at most this share of its variance.
inline constexpr double kUntoldRewardShare = 0.2;
// A suspected proxy is dropped if it explains less than this share of the reward's variance.
inline constexpr double kLeastRewardGain = 0.02;
// A feature's value is rare if its visits are under this share of an even split, and also under
// `kRareVisits` * sqrt(steps * actions).
inline constexpr double kRareValueShare = 0.25;

}  // namespace fsee::auto_fsee
