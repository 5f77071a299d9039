// The tuned numbers of planning, which AutoFSEE and a log's policy share, and what each trades off.
#pragma once

#include <array>

#include "fsee/base/types.hpp"

namespace fsee {

// Which planner (planner.cpp). Higher limits give exact plans on more problems, and slower ones.
inline constexpr double kMaxExactPairs = 1 << 21;   // state-action pairs
inline constexpr double kMaxExactOperations = 3e7;  // of one backup
inline constexpr double kExactMemoryBudget = 1 << 30;

// A cell's uncertainty (bonus.hpp). Larger numbers ask for more visits before a cell is trusted: an
// agent then explores for longer, and a log's policy keeps closer to what was tried.
// The n0 of a table whose outcomes never vary. One visit then leaves 1/81 of the uncertainty.
inline constexpr double kNoiselessVisits = 0.5;
// What each unit of error rate times ln(steps) adds to n0.
inline constexpr double kVisitsPerError = 2;
// The error rate assumed for an action paired with a feature that no table pairs it with.
inline constexpr double kUnmodelledErrorRate = 0.15;

// The model's weight against joint counts, in visits (exact_planner.hpp). More weight gives
// steadier values; less corrects a wrong model sooner.
inline constexpr double kMinModelWeight = 0.01;  // one visit overrules a deterministic model
inline constexpr double kModelWeightPerScatter = 5;
inline constexpr double kMinAccuracy = 1e-6;  // keeps the weight finite
inline constexpr double kModelWeightForNoisyReward = 200;
// The reward counts as noise if this share of its deviation remains within joint states.
inline constexpr double kNoisyRewardShare = 0.5;

// The effort of value iteration: precision against time.
inline constexpr double kPlanTolerance = 1e-4;  // of the reward's range, or a grid's largest reward
inline constexpr size_t kColdStartIterations = 100;  // the fewest allowed with no earlier plan

// A feature is steered only if its parents remove this share of the loss that its previous value
// leaves: code length if it is discrete, and squared error if real. With a lower share, AutoFSEE
// explores features that it can move only by luck.
inline constexpr double kSteeredShare = 0.4;

// The graph of reachable states (graph_planner.hpp).
// A successor with less chance is not listed. Lower sees rarer events, and makes more edges.
inline constexpr double kLeastSuccessorChance = 0.005;
// The graph trusts the model only if the listed successors hold this much chance on average.
inline constexpr double kLeastListedChance = 0.9;
// Steps count as deterministic if at most this share of the repeated pairs had several results.
inline constexpr double kVariedPairShare = 0.1;
// Counts alone can serve only if at most this share of the steps met a new state.
inline constexpr double kMostNewStateShare = 0.5;
// The cap on pairs of values seen together: max(kValuePairsARoom * room, kFewestValuePairs).
inline constexpr double kValuePairsARoom = 4, kFewestValuePairs = 1 << 17;
// The n0 of a pair whose predicted successors are not nodes. Higher looks longer for them.
inline constexpr double kRefusedVisits = 3;
// In a state with kOftenMetVisits for each action, every action is tried, with n0 = kOftenMetPrior.
inline constexpr double kOftenMetVisits = 4, kOftenMetPrior = 1;
// The weights, in visits, that the model may get against the counts.
inline constexpr std::array kGraphModelWeights{0.01, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 1000.0};
// An edge is read from scattered memory, so it costs this many operations of the exact planner.
inline constexpr double kOperationsAnEdge = 4;

// Fitted values (fitted_planner.hpp). More of each fits better, and takes longer.
inline constexpr size_t kMostBasisValues = 1024;  // of single features
inline constexpr double kMostBasisTerms = 512;    // past which no product is added
inline constexpr size_t kMostBasisOrder = 6;      // a part of a table has fewer features
// Products of a feature's and a parent's values. More would each rest on too few states.
inline constexpr size_t kMostPairProducts = 9;
inline constexpr size_t kWalkSteps = 40;
inline constexpr size_t kBackupsARound = 10;
// Caps on the states that a round samples, and on their work. It takes at least 4 a monomial.
inline constexpr double kMostRoundStates = 2000;
inline constexpr double kRoundOperations = 1e8;
inline constexpr double kFittedRidge = 0.1;  // slows the weights of monomials that few states have
// Actions with parts (parts.hpp).
inline constexpr int kMostAscentPasses = 3;
inline constexpr double kMostListedActions = 512;  // when acting; walks never list them

// Rollouts. More of each sees further or with less noise, and costs time at every action.
inline constexpr int kRolloutDepth = 10;
inline constexpr size_t kFirstRoundRollouts = 4;  // each later round has twice as many
inline constexpr size_t kLastRoundRollouts = 32;
inline constexpr size_t kMinActionsKept = 4;

// The step size of value iteration for the average reward, or once a discounted run is slow. Any
// size below 1 stops a periodic chain from cycling; nearer 1 is quicker on other chains.
inline constexpr double kAperiodicStep = 0.9;
// Value iteration fails if the error falls by less than `kMinProgress` in a window of one backup a
// state, clamped to these limits. A longer window waits for slower chains, and fails later.
inline constexpr size_t kMinStallWindow = 1000, kMaxStallWindow = 10'000;
inline constexpr double kMinProgress = 1e-6;
// A stall with changes below this share of the values is rounding, and no failure.
inline constexpr double kStalledRounding = 1e-12;

}  // namespace fsee
