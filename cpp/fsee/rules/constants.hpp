// The tuned numbers of rule models, each with what it trades off.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::rules {

// Turning columns into a Tsetlin machine's input bits.

// Only this many of a column's values, the commonest, get a bit.
inline constexpr size_t kMaxValueBits = 256;
// Unsupervised cuts serve columns that matter only in interactions. A column of up to `kFewLevels`
// values is cut at each, others at quantiles, if both new bins keep `kLeastBinShare` of the rows.
inline constexpr int kFewLevels = 20, kQuantileBins = 8;
inline constexpr double kLeastBinShare = 0.03;
// The most supervised cuts of a column, and each cut's significance level. More fit noise.
inline constexpr size_t kMostLearnedCuts = 6;
inline constexpr double kCutAlpha = 0.05;
// With more classes than this, counts by code and class are too sparse for supervised cuts.
inline constexpr int kMostCutClasses = 64;
// A Tsetlin machine reads at most max(kBitsAlwaysRead, rows / kRowsABit) input bits. Its time grows
// with the bits, and few rows cannot tell many bits apart.
inline constexpr size_t kBitsAlwaysRead = 1024, kRowsABit = 2;

// The search for interactions that seed a machine's clauses.

// The rows sampled to rank bits and seek interactions. More find fainter effects, and cost time.
inline constexpr size_t kCountedRows = 20'000;
// The interaction search splits a column with 2 to this many input bits in three, others in two.
inline constexpr size_t kMostBitsInThirds = 4;
// The CPU cycles allowed for testing all column sets of one size, plus more per nonzero table cell.
inline constexpr double kSweepWork = 3e7, kSweepWorkAnEntry = 600;
inline constexpr int kHighestOrder = 5;
inline constexpr size_t kSetsASweep = 8;
// The family-wise error rate for all column sets of one size, and also for all single input bits.
inline constexpr double kInteractionAlpha = 0.01;
// A joint value of interacting columns becomes an initial clause if a class's share in its rows is
// this many standard errors from the base rate.
inline constexpr double kSeedErrors = 2;

// Picking rules.

// The most rows that weights are fitted to, and the most clauses tried, largest weight first.
inline constexpr size_t kFittedRows = 100'000, kMostCandidates = 2'000;
// How many candidate rules, the best by an approximate score test, get the exact score test.
inline constexpr size_t kShortlist = 24;
// The chi-squared that a rule must bring for each literal. Higher gives shorter and fewer rules.
inline constexpr double kLiteralCost = 3;
// Each literal past the first must add this share of a rule's chi-squared, since on many rows
// chi-squared dwarfs any fixed cost per literal.
inline constexpr double kLiteralShare = 0.1;
// The chi-squared charged for adding or swapping a rule's literal, as it is the best of many tried.
inline constexpr double kChangeCost = 4;
inline constexpr int kMostChanges = 4;
// A rule stays while it has this share of the chi-squared needed to enter. With a share near 1,
// the same rules would keep entering and leaving.
inline constexpr double kShareToStay = 0.5;
// Forward selection overshoots the size limit by this many rules, so early picks can be dropped.
inline constexpr size_t kRulesAhead = 2;
// Ridge penalties: a weight's prior precision, in log-odds or in the target's standard deviations.
inline constexpr double kLogitRidge = 2, kValueRidge = 8;
// The same for a line's weight. A real target's is slight, so that near twins can be contrasted.
inline constexpr double kLogitLineRidge = 0.5, kValueLineRidge = 1e-3;
// At least this many lines, and as many hinges, get the exact test at each step. More do while the
// rows times the model's terms times their number are within `kLineWork`.
inline constexpr size_t kLineShortlist = 4;
inline constexpr double kLineWork = 2e6;
// To spread the weight over many terms, each row counts this many times, so that weak terms enter,
// and the ridge grows by this much for each row so counted.
inline constexpr double kSpreadRows = 8, kSpreadRidge = 0.3;
// A list of automatic length ends after this many terms in a row, for each equation, that chance
// could have brought. It has at most so many conditions, with more for each class past two.
inline constexpr size_t kMostWeakTerms = 3;
inline constexpr size_t kReadable = 50, kReadableAClass = 20, kMostReadable = 250;
// A rule for a real target must hold, and fail, on this many rows or this share of the rows. The
// test assumes a normal mean, so with fewer rows each outlier would get a rule.
inline constexpr double kFewestCovered = 10, kEnoughCovered = 0.02;
// The least error variance assumed for a standardised target, so that rules do not fit rounding.
inline constexpr double kLeastVariance = 1e-4;
// The value of one integer weight before calibration, in log-odds or target standard deviations.
inline constexpr double kFineUnit = 1.0 / 4096;

// Held-out rows.

// Folds are fitted until this many rows have been held out, and this many outside the commonest
// class. The calibration's slope is then good to about 5%. Each fold costs a fit.
inline constexpr double kHeldOutRows = 2'000, kHeldOutRarer = 400;
// With fewer rows than this none is held out: learning needs them all, and scores would be noise.
inline constexpr size_t kFewestScoredRows = 20;
inline constexpr size_t kFewestFolds = 5, kMostFolds = 50;
// With at least this many folds, the fit that omits one fold is kept, with no refit on all rows.
inline constexpr size_t kFoldsForOneFit = 10;
// The prior standard deviations of a calibration's log slope, and of each class's shift. A real
// target's slope also uses `kShiftDeviation`.
inline constexpr double kSlopeDeviation = 1.5, kShiftDeviation = 0.5;
// The likelihood ratio statistic at which rules beat the base rate. It is well above chi-squared's
// 95% point, since folds share training rows and also choose the number of rules.
inline constexpr double kBeatsBaseline = 9;
// A shorter rule list is preferred to the best if it gives up one standard error of held-out loss,
// or this share of the best's gain over the base rate or of the loss that the best leaves,
// whichever is less.
inline constexpr double kAboutAsWell = 0.03;
// The least loss that counts as left, as a share of the base rate's: of a real target, of classes.
inline constexpr double kNearlyExact = 0.003, kNearlyCertain = 0.1;
// A model whose held-out loss is higher than another's by this share of it is worse, however noisy.
inline constexpr double kFarBehind = 0.25;
// Lines must lower the held-out loss of rules alone by so many standard errors, and by this share.
inline constexpr double kLineErrors = 2, kLeastLineGain = 0.005;
inline constexpr size_t kCalibrationBins = 10;

// A refitted weight is zero until its summed gradient is this many standard errors from zero. More
// gives fewer rules, and so quicker predictions, at some loss of accuracy.
inline constexpr float kRefitErrors = 2;
// Each further standard error is worth this, over the root of the number of clauses, in log-odds,
// and this many points.
inline constexpr double kRefitRate = 4, kRefitPoints = 3;
// A clause keeps only so many of its weights, the largest, since each is a rule to evaluate.
inline constexpr size_t kMostClassesAClause = 10;
// A refit lasts at least so many passes over the rows, and so many batches.
inline constexpr size_t kRefitEpochs = 4, kRefitBatches = 100;
// Refitted weights make more rules, and give weak clauses more say. So they must lower the held-out
// log loss by this much, and by a standard error.
inline constexpr double kWorthRefitting = 0.01;
// A machine with more distinct clauses times classes than this keeps its own weights.
inline constexpr size_t kMostRefitWeights = 1 << 22;

}  // namespace fsee::rules
