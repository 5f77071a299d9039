// Tuning constants for regression on main effects and interactions, each with its trade-off.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::terms {

// In a column of over `kFewLabels` categories, those with under `kFewestLabelRows` rows are pooled,
// as are any past the commonest `kMostLabels`. Pooling less fits better, but costs time and power.
inline constexpr Row kFewestLabelRows = 5;
inline constexpr size_t kFewLabels = 20;
inline constexpr size_t kMostLabels = 64;
// Columns of over `kMostLabels` categories split a budget of up to `kMostSharedLabels` indicators,
// reduced so that a fit's cost, indicators^2 * rows * equations, stays below `kSharedLabelWork`.
inline constexpr double kMostSharedLabels = 512;
inline constexpr double kSharedLabelWork = 2e9;
// A tied value spans at most this share of a column's rank scale. Otherwise a column that is mostly
// zero would spend most of a spline's knots on the zero.
inline constexpr double kWidestTie = 0.125;
// Each class gets a logit against all rarer classes. Classes past this many are pooled.
inline constexpr size_t kMostClasses = 32;

// The penalty on a logit's squared coefficients. It keeps the coefficients finite when classes are
// separable, and weighs less than one row.
inline constexpr double kRidge = 0.02;
// The least Fisher information for a new coefficient: `kRidge`, plus 2.5 `kRidge` from the data.
inline constexpr double kLeastInformation = 3.5 * kRidge;
// A basis function is collinear if its 1 - R^2 on the others is below this; float sums are good to
// about 1e-7. A candidate term has a stricter bound, so that it can be fitted once admitted.
inline constexpr double kCollinear = 1e-5;
inline constexpr double kCandidateCollinear = 1e-4;
// A residual sum of squares below this share of the total is treated as rounding error.
inline constexpr double kExactError = 1e-9;
// Newton steps end when the next would lower the deviance by less than this.
inline constexpr double kConverged = 0.02;
inline constexpr int kMostSteps = 60;
// The Hessian is recomputed when a Newton step's expected gain exceeds this share of the last's.
inline constexpr double kSlowStep = 0.1;

// With related rows, a band of contrasts shows its own variance if it has this many degrees of
// freedom. More forecasts it from finer bands for more spans, which is safer and weaker.
inline constexpr double kFewestContrasts = 12;
// Errors are divided by their standard deviation, with this share of the mean variance added, so
// that one surprise in a class cannot fill a band.
inline constexpr double kAddedWeight = 0.1;

// Candidate terms are scored this many basis functions at a time, so their values stay in cache.
inline constexpr size_t kBatchWidth = 128;
// The most main effects whose inner products with the model are cached. Each takes up to 20 kB.
inline constexpr size_t kMostRememberedShapes = 6000;

}  // namespace fsee::terms
