// The tuned numbers of planning, online and offline, and what each trades off.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee {

// Limits on exact planning (planner.cpp). Higher ones plan more problems exactly, and more slowly.
inline constexpr double kMaxExactPairs = 1 << 21;   // state-action pairs
inline constexpr double kMaxExactOperations = 3e7;  // arithmetic operations in one Bellman backup
inline constexpr double kExactMemoryBudget = 1 << 30;

// A cell with n visits has uncertainty (n0 / (n0 + n))^4. A larger n0 makes an agent explore for
// longer, and keeps an offline policy closer to what was tried. This constant is the n0 of a table
// whose outcomes never vary. One visit then leaves 1/81 of the uncertainty.
inline constexpr double kNoiselessVisits = 0.5;
// The most that is added to a whole state-action pair's prior count if its result is in doubt: if
// steps are noisy, or the model says that it leaves the graph of known states.
inline constexpr double kNoisyVisits = 2.5;
// A table's prior count n0 (bonus.hpp) grows by this times its error rate times ln(steps + 1).
inline constexpr double kVisitsPerError = 2;
// The error rate assumed when the visits to an (action, feature value) pair set its uncertainty.
inline constexpr double kUnmodelledErrorRate = 0.15;

// Value iteration's tolerance, as a share of the reward's range or of a grid's largest reward.
inline constexpr double kPlanTolerance = 1e-4;
inline constexpr size_t kGreedyBackups = 200;        // the most backups for an agent's greedy plan
inline constexpr size_t kColdStartIterations = 100;  // least iteration budget with no warm start

// A feature counts as steered (controllable) only if its parents remove this share of the loss that
// its previous value leaves: code length if it is discrete, and squared error if real. With a lower
// share, AutoFSEE explores features that it can move only by luck.
inline constexpr double kSteeredShare = 0.4;

// The graph of reachable states (graph_planner.hpp).
// A next state less likely than this gets no edge. Lower sees rarer events, and makes more edges.
inline constexpr double kLeastSuccessorChance = 0.005;
// The state graph trusts the model only if its edges hold this much probability on average.
inline constexpr double kLeastListedChance = 0.9;
// Steps count as deterministic if at most this share of repeated state-action pairs ever varied.
inline constexpr double kVariedPairShare = 0.1;
// The state graph may rely on counts alone only if at most this share of the steps met a new state.
inline constexpr double kMostNewStateShare = 0.5;
// The state graph records which two feature values were seen together. It is not built if such
// pairs exceed both kValuePairsARoom times its limit on size (`room`) and kFewestValuePairs.
inline constexpr double kValuePairsARoom = 4, kFewestValuePairs = 1 << 17;
// Once a state averages this many visits per action, its untried actions count as wholly uncertain.
inline constexpr double kOftenMetVisits = 4;
// An untried state-action pair is valued as if it might raise every later reward, but only while
// the visited states have at most this * sqrt(steps) state-action pairs.
inline constexpr double kHopefulPairs = 8;
// An edge is read from scattered memory, so it costs this many operations of the exact planner.
inline constexpr double kOperationsAnEdge = 4;

// Fitted value iteration (fitted_planner.hpp). Higher limits fit better, and take longer.
inline constexpr size_t kMostBasisValues = 1024;  // basis functions that test one feature's value
inline constexpr double kMostBasisTerms = 512;    // the basis size past which no product is added
inline constexpr size_t kMostBasisOrder = 6;      // partial products have fewer factors than this
// The most products of a feature's and a parent's indicators. More would each fit too few states.
inline constexpr size_t kMostPairProducts = 9;
inline constexpr size_t kWalkSteps = 40;
inline constexpr size_t kBackupsARound = 10;
// Caps on a fitting round's sampled states and work. It still samples 4 states per basis function.
inline constexpr double kMostRoundStates = 2000;
inline constexpr double kRoundOperations = 1e8;
inline constexpr double kFittedRidge = 0.1;  // damps basis functions that few states activate
// The most passes of coordinate ascent over the parts of a multi-part action (parts.hpp).
inline constexpr int kMostAscentPasses = 3;
inline constexpr double kMostListedActions = 512;  // when acting, up to this many are all scored

// Rollout planning. Higher numbers see further or with less noise, and cost time at every action.
inline constexpr int kRolloutDepth = 10;
inline constexpr size_t kFirstRoundRollouts = 4;  // each later round has twice as many
inline constexpr size_t kLastRoundRollouts = 32;
inline constexpr size_t kMinActionsKept = 4;

// The step size of value iteration for the average reward, or once a discounted run is slow. Any
// size below 1 stops a periodic chain from cycling; nearer 1 is quicker on other chains.
inline constexpr double kAperiodicStep = 0.9;
// Value iteration fails if its error falls by under the share `kMinProgress` in as many backups as
// there are states, clamped to these limits. A longer window suits slower chains, and fails later.
inline constexpr size_t kMinStallWindow = 1000, kMaxStallWindow = 10'000;
inline constexpr double kMinProgress = 1e-6;
// If value iteration stalls with changes below this share of the values, that is only rounding.
inline constexpr double kStalledRounding = 1e-12;

}  // namespace fsee
