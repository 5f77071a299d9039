// The tuned numbers of rule models, each with what it trades off.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::rules {

// Turning columns into a Tsetlin machine's input bits.

// Only this many of a column's values, the commonest, get a bit.
inline constexpr size_t kMaxValueBits = 256;
// Unsupervised cuts serve interactions, which no single column shows. They lie at each of up to
// `kFewLevels` values, else at quantiles, and leave `kLeastBinShare` of the rows on both sides.
inline constexpr int kFewLevels = 20, kQuantileBins = 8;
inline constexpr double kLeastBinShare = 0.03;
// The most supervised cuts of a column, and each cut's significance level. More fit noise.
inline constexpr size_t kMostLearnedCuts = 6;
inline constexpr double kCutAlpha = 0.05;
// Past this many classes, the table of codes by classes is too thin to place a cut.
inline constexpr int kMostCutClasses = 64;
// A machine reads at most one bit for every `kRowsABit` rows, but always `kBitsAlwaysRead`. Its
// time grows with its bits, and few rows cannot tell many bits apart.
inline constexpr size_t kBitsAlwaysRead = 1024, kRowsABit = 2;

// The search for interactions that seed a machine's clauses.

// The rows sampled to rank bits and seek interactions. More find fainter effects, and cost time.
inline constexpr size_t kCountedRows = 20'000;
// The interaction search cuts a column with more bits than this into halves, not thirds.
inline constexpr size_t kMostBitsInThirds = 4;
// The CPU cycles allowed for testing all column sets of one size, plus more per nonzero entry.
inline constexpr double kSweepWork = 3e7, kSweepWorkAnEntry = 600;
inline constexpr int kHighestOrder = 5;
inline constexpr size_t kSetsASweep = 8;
// The chance of a false interaction, among all the column sets of one size.
inline constexpr double kInteractionAlpha = 0.01;
// An interaction's cell seeds a clause if a class is this many standard errors from its base rate.
inline constexpr double kSeedErrors = 2;

// Picking rules.

// The most rows that weights are fitted to, and the most clauses tried, largest weight first.
inline constexpr size_t kFittedRows = 100'000, kMostCandidates = 2'000;
// This many candidates, the best by the rough score test, get the exact test.
inline constexpr size_t kShortlist = 24;
// The chi-squared that a rule must bring for each literal. Higher gives shorter and fewer rules.
inline constexpr double kLiteralCost = 3;
// Each extra literal must add this share of a rule's gain, since many rows dwarf a fixed cost.
inline constexpr double kLiteralShare = 0.1;
// The chi-squared charged for adding or swapping a rule's literal, as it is the best of many tried.
inline constexpr double kChangeCost = 4;
inline constexpr int kMostChanges = 4;
// A rule stays while its chi-squared is this share of that needed to enter. Nearer 1, rules cycle.
inline constexpr double kShareToStay = 0.5;
// The extra rules picked beyond the size limit before pruning, so that early picks can be replaced.
inline constexpr size_t kRulesAhead = 2;
// Ridge penalties: a weight's prior precision, in log-odds or in the target's standard deviations.
inline constexpr double kLogitRidge = 2, kValueRidge = 8;
// A rule for a real target must hold, and fail, on this many rows or this share of the rows. The
// test assumes a normal mean, so with fewer rows each outlier would get a rule.
inline constexpr double kFewestCovered = 10, kEnoughCovered = 0.02;
// The least error variance that a fit assumes, so as not to chase rounding.
inline constexpr double kLeastVariance = 1e-4;
// The unit of the whole-number weights before calibration.
inline constexpr double kFineUnit = 1.0 / 4096;

// Held-out rows.

// Folds are fitted until this many rows have been held out, and this many outside the commonest
// class. The calibration's slope is then good to about 5%. Each fold costs a fit.
inline constexpr double kHeldOutRows = 2'000, kHeldOutRarer = 400;
// With fewer rows, as in a truth table, none is held out: learning needs all, and scores are noise.
inline constexpr size_t kFewestScoredRows = 20;
inline constexpr size_t kFewestFolds = 5, kMostFolds = 50;
// From this many folds, a fit that omits one fold loses so few rows that it is the final model.
inline constexpr size_t kFoldsForOneFit = 10;
// The prior standard deviations of a calibration's log slope, and of each class's shift.
inline constexpr double kSlopeDeviation = 1.5, kShiftDeviation = 0.5;
// The likelihood ratio statistic at which rules beat the base rate. It is well above chi-squared's
// 95% point, since folds share training rows and also choose the number of rules.
inline constexpr double kBeatsBaseline = 9;
// Fewer rules do about as well if they give up at most this share of the gain over the base rate,
// or one standard error.
inline constexpr double kAboutAsWell = 0.03;
// The whole Tsetlin machine is too long to read, so to be chosen it must beat every short rule list
// by this share of its gain over the base rate, and by the standard error of its loss.
inline constexpr double kWorthItsLength = 0.1;
inline constexpr size_t kCalibrationBins = 10;

}  // namespace fsee::rules
