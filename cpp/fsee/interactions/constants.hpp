// Tuning constants for the search for interactions, each with its trade-off.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::interactions {

// The screen rounds scores to the fewest groups that keep this share of their variance, which is
// three for normal scores. Each group adds about a tenth to the time.
inline constexpr double kRoundedShare = 0.78;
inline constexpr int kMostScoreGroups = 4;
// Backfitting ends when a round lowers a chi-squared statistic by less than this.
inline constexpr double kBackfitted = 0.01;
inline constexpr int kMostBackfits = 50;

// A column's curve in the additive model has a piece for this many rows. What a curve leaves can
// pass for an interaction with a correlated column.
inline constexpr size_t kRowsAPiece = 50;
// The columns found so far have coarser curves, since each of their pieces slows every later test.
inline constexpr size_t kPiecesOfAFinding = 4;
// A residual is cut back to this many standard deviations, so that a wild value hides nothing.
inline constexpr double kWildResidual = 5;
// The most coefficients that a set may have for a refit, whose cost grows with their square.
inline constexpr size_t kWidestSet = 512;
// A set is refitted if its score test's log p is below this share of the bar. The refit's p is
// seldom the lower.
inline constexpr double kNearTheBar = 0.8;
// Below this p, errors differ in size among a set's cells, and its test needs a sandwich variance.
inline constexpr double kUnequalErrors = 0.01;
// Below this p, a column of a set follows a covariate, and may stand in for it.
inline constexpr double kFollowsCovariate = 0.001;
// The chance of taking in one of those covariates' interactions where none is real, at a cost in
// power.
inline constexpr double kRivalAdds = 0.05;

// Principal components come from SNPs whose r^2 with each of the last `kThinningWindow` kept is
// below `kThinned`. Otherwise they would describe blocks of linkage, and not ancestry.
inline constexpr double kThinned = 0.1;
inline constexpr size_t kThinningWindow = 20;
// A SNP of less variance, with an allele of about 2%, is left out: its few carriers would be
// taken for an ancestry.
inline constexpr double kRareVariance = 0.04;
// The most rows from which a correlation between columns is estimated.
inline constexpr size_t kLinkageRows = 2048;

}  // namespace fsee::interactions
