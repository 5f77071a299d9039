// The tuned numbers of a sum of terms, each with what it trades off.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::terms {

// Labels with fewer rows than this share one indicator, unless the column has only a few labels. So
// do those past the commonest kMostLabels. More indicators fit more, at a cost in time and power.
inline constexpr Row kFewestLabelRows = 5;
inline constexpr size_t kFewLabels = 20;
inline constexpr size_t kMostLabels = 64;
// Where it is cheap, columns with more labels share up to this many indicators instead. A fit costs
// their square for each row of each equation, which must stay below the second number.
inline constexpr double kMostSharedLabels = 512;
inline constexpr double kSharedLabelWork = 2e9;
// One value takes up at most this share of the rows' ranks. Otherwise a column that is mostly zero
// would spend most of a curve's pieces on the zero.
inline constexpr double kWidestTie = 0.125;
// The rarest classes past this many share the last place in the chain. Each costs a regression.
inline constexpr size_t kMostClasses = 32;

// The penalty on a logit's squared coefficients. It keeps them finite when classes are separable,
// and weighs less than one row.
inline constexpr double kRidge = 0.02;
// A new direction counts only with this much information: the ridge, and 2.5 times as much from the
// rows.
inline constexpr double kLeastInformation = 3.5 * kRidge;
// A direction lies within the others if they leave less than this share of its sum of squares. Sums
// of floats are good to about 1e-7. A candidate needs more, so that what is admitted can be fitted.
inline constexpr double kCollinear = 1e-5;
inline constexpr double kCandidateCollinear = 1e-4;
// A squared error below this share of the total is rounding.
inline constexpr double kExactError = 1e-9;
// Newton steps end when the next would lower the deviance by less than this.
inline constexpr double kConverged = 0.02;
inline constexpr int kMostSteps = 60;
// The Hessian is computed afresh when a step leaves more than this share of the distance to go.
inline constexpr double kSlowStep = 0.1;

// The groups' scores that one test holds. Past it groups are merged, which is as valid.
inline constexpr size_t kMostGroupScores = 1 << 25;

// Candidates are scored this many directions at a time, whose strips then stay in the cache.
inline constexpr size_t kBatchWidth = 128;
// The shapes of columns whose products with a sum are remembered. Each takes up to 20 kB.
inline constexpr size_t kMostRememberedShapes = 6000;

}  // namespace fsee::terms
