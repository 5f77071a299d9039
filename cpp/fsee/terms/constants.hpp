// Tuning constants for regression on main effects and interactions, each with its trade-off.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::terms {

// In a column of over `kFewLabels` labels, those with under `kFewestLabelRows` rows share one
// indicator. So do any past the commonest `kMostLabels`. More fit better, but cost time and power.
inline constexpr Row kFewestLabelRows = 5;
inline constexpr size_t kFewLabels = 20;
inline constexpr size_t kMostLabels = 64;
// Columns with over `kMostLabels` labels share up to `kMostSharedLabels` indicators, as long as the
// cost of a fit, indicators^2 * rows * equations, stays below `kSharedLabelWork`.
inline constexpr double kMostSharedLabels = 512;
inline constexpr double kSharedLabelWork = 2e9;
// A tied value spans at most this share of a column's rank scale. Otherwise a column that is mostly
// zero would spend most of a spline's knots on the zero.
inline constexpr double kWidestTie = 0.125;
// Classes are fitted by one logit each against all rarer ones. Those past this many are pooled.
inline constexpr size_t kMostClasses = 32;

// The penalty on a logit's squared coefficients. It keeps the coefficients finite when classes are
// separable, and weighs less than one row.
inline constexpr double kRidge = 0.02;
// The Fisher information that a new coefficient needs: the ridge's, plus 2.5 times that from data.
inline constexpr double kLeastInformation = 3.5 * kRidge;
// A basis function is collinear if the others leave under this share of its sum of squares. Float
// sums are good to about 1e-7. A candidate term needs more, so that it can be fitted once admitted.
inline constexpr double kCollinear = 1e-5;
inline constexpr double kCandidateCollinear = 1e-4;
// A residual sum of squares below this share of the total is treated as rounding error.
inline constexpr double kExactError = 1e-9;
// Newton steps end when the next would lower the deviance by less than this.
inline constexpr double kConverged = 0.02;
inline constexpr int kMostSteps = 60;
// The Hessian is recomputed when a step's expected gain exceeds this share of the last step's.
inline constexpr double kSlowStep = 0.1;

// The most per-group scores in a cluster-robust test. Past this, groups merge, which stays valid.
inline constexpr size_t kMostGroupScores = 1 << 25;

// Candidate terms are scored this many basis functions at a time, so their values stay in cache.
inline constexpr size_t kBatchWidth = 128;
// The most main effects whose inner products with the model are cached. Each takes up to 20 kB.
inline constexpr size_t kMostRememberedShapes = 6000;

}  // namespace fsee::terms
