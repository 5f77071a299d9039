// The tuned numbers of the evidence for a selection, each with what it trades off.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::evidence {

// Effects.

// An effect is averaged over this many rows, at this many values of a real column, which leave out
// this share of the rows at each end. More cost time in proportion.
inline constexpr size_t kAveragedRows = 1024;
inline constexpr size_t kGridValues = 21;
inline constexpr double kGridMargin = 0.025;
// A label, or the missing value, is shown if it has this many rows or the margin's share of them.
// Rarer ones are extreme by chance, so they are shown only with this share of the whole effect.
inline constexpr size_t kFewestShownRows = 20;
inline constexpr double kRareShare = 0.25;
// An effect is shown for each half of another column, if the halves account for this share of how
// it varies. Lower shows fainter interactions, and clutters the picture.
inline constexpr double kSplitShare = 0.15;

// Held-out scores.

// Each fold costs a selection. More train on more rows, and overlap more.
inline constexpr size_t kFolds = 5;
// Rows that are sampled. A score is then good to about 0.003, but faint columns may not show.
inline constexpr size_t kMostHeldOutRows = 50'000;
// A sample has at least this many groups, however large they are.
inline constexpr size_t kFewestSampledGroups = 50;
// Past this many entries the folds take turns, since each holds a copy of its rows.
inline constexpr size_t kMostSharedEntries = 20'000'000;

// Warnings.

// Near-copies have this rank correlation or, for labels, this share of each one's entropy in
// common. Both mean about four fifths of the information.
inline constexpr double kCopyCorrelation = 0.9;
inline constexpr double kCopyEntropyShare = 0.8;
inline constexpr size_t kCopyRows = 20'000;
// A column all but fixes the target if it leaves this share of the disagreement between rows.
// Honest predictors of a number come closer to that than those of a class.
inline constexpr double kLeakShareOfClasses = 0.05, kLeakShareOfNumbers = 0.01;
// With fewer rows, or fewer repeated values, such patterns arise by chance.
inline constexpr size_t kFewestLeakRows = 50;
inline constexpr size_t kFewestSubjects = 20;
// Rows of one value are a subject's if they disagree this much less than rows of neighbouring
// values. An ordinary label can explain half, so with fewer than sqrt(rows) values the second share
// applies. The difference must also reach this chi-squared, which is p = 6e-5.
inline constexpr double kSubjectShare = 0.5, kLargeSubjectShare = 0.02;
inline constexpr double kSubjectChiSquared = 16;
// A value counts for at most this many pairs of rows, so that no one value decides.
inline constexpr size_t kMostPairsAValue = 5;

}  // namespace fsee::evidence
