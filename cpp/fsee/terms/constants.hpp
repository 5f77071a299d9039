// The tuned numbers of a sum of terms, each with what it trades off.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::terms {

// In a column of over `kFewLabels` labels, those with under `kFewestLabelRows` rows share one
// indicator. So do any past the commonest `kMostLabels`. More fit better, but cost time and power.
inline constexpr Row kFewestLabelRows = 5;
inline constexpr size_t kFewLabels = 20;
inline constexpr size_t kMostLabels = 64;
// Columns with more labels divide up to `kMostSharedLabels` indicators among them, if indicators
// squared times rows times equations, the cost of a fit, stays below `kSharedLabelWork`.
inline constexpr double kMostSharedLabels = 512;
inline constexpr double kSharedLabelWork = 2e9;
// One value takes up at most this share of the rows' ranks. Otherwise a column that is mostly zero
// would spend most of a curve's pieces on the zero.
inline constexpr double kWidestTie = 0.125;
// Classes past this many share the last place in the chain of logits. Each place costs a fit.
inline constexpr size_t kMostClasses = 32;

// The penalty on a logit's squared coefficients. It keeps the coefficients finite when classes are
// separable, and weighs less than one row.
inline constexpr double kRidge = 0.02;
// The information that a new direction needs to count: the ridge, plus 2.5 times that from rows.
inline constexpr double kLeastInformation = 3.5 * kRidge;
// A direction is collinear if the others leave less than this share of its sum of squares. Sums of
// floats are good to about 1e-7. A candidate needs more, so that an admitted term can be fitted.
inline constexpr double kCollinear = 1e-5;
inline constexpr double kCandidateCollinear = 1e-4;
// A squared error below this share of the total is rounding.
inline constexpr double kExactError = 1e-9;
// Newton steps end when the next would lower the deviance by less than this.
inline constexpr double kConverged = 0.02;
inline constexpr int kMostSteps = 60;
// The Hessian is recomputed when a step's expected gain exceeds this share of the last step's.
inline constexpr double kSlowStep = 0.1;

// The most group scores that one test holds. Past this, groups are merged, which is still valid.
inline constexpr size_t kMostGroupScores = 1 << 25;

// Candidates are scored this many directions at a time, whose strips then stay in the cache.
inline constexpr size_t kBatchWidth = 128;
// The most shaped columns whose products with a sum are cached. Each takes up to 20 kB.
inline constexpr size_t kMostRememberedShapes = 6000;

}  // namespace fsee::terms
