// The tuned numbers of the Tsetlin machine, each with what it trades off.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::tsetlin {

// Training.

// After this many consecutive samples without feedback, pruned literals are pushed out without it.
// With fewer, that starts while the clauses still learn; with more, converged clauses shrink later.
inline constexpr size_t kSettledSamples = 32;
// Once feedback has stopped, a clause's chance per sample of having its pruned literals pushed
// toward exclusion. Higher undoes more of a correct machine before feedback can mend it.
inline constexpr double kSettledPushes = 0.02;
// The most samples between batch updates of the pruning automata, and the most recent samples that
// an update counts. Counting more, or more often, costs time and gives steadier pruning.
inline constexpr size_t kSamplesAVerdict = 16'384, kCountedSamples = 4'096;
// To escape pruning, a literal's gain in precision must exceed the pruning margin by this many
// standard errors. Fewer let clauses fit noisy labels; more prune faint effects.
inline constexpr double kPruneErrors = 2;
// Clause weights are averaged over at most an epoch's last this many samples, as clauses drift.
inline constexpr size_t kAveragedSamples = 4'096;
// Start positions in the pool of pre-drawn random bits. More repeat less, and take more cache.
inline constexpr size_t kPoolOffsets = 1 << 13;
// Samples between checks for an interrupt. Past `kSlowSampleBits` clauses times bits, one sample
// takes milliseconds, so every sample is checked. More checks cost time; fewer delay Ctrl-C.
inline constexpr size_t kSamplesACheck = 16;
inline constexpr size_t kSlowSampleBits = 1 << 21;
// Rows packed into bits at a time. More make longer vector loops, until they leave the cache.
inline constexpr size_t kTileRows = 256;

// A classifier's default settings, which trade accuracy against the time of a fit.

struct Bounds {
  double low, high;
};

// Clauses per class are `kClausesARootRow` * sqrt(rows per class). To bound the automata's memory,
// clauses * input bits * classes is at most `kMaxClauseBits`.
inline constexpr double kClausesARootRow = 11;
inline constexpr size_t kMaxClauseBits = 100'000'000;
inline constexpr int kThresholdAClause = 2;
// From this many input bits, as in images, the cap on the number of clauses is higher.
inline constexpr size_t kManyBits = 500;
inline constexpr Bounds kClauses{10, 100}, kManyBitsClauses{10, 200};
// The specificity is this times sqrt(rows per class): only a large class supports rare clauses.
inline constexpr double kSpecificityARootRow = 1.0 / 3;
inline constexpr Bounds kSpecificity{4, 10};
// Multiplies the specificity s if clauses start from known interactions. Those hold rarely, and
// feedback erases a clause that holds on under 1/s of its class.
inline constexpr double kSeededSpecificityFactor = 2;
// By default, epochs * rows is about this many training samples.
inline constexpr double kUpdates = 30'000;
inline constexpr Bounds kEpochs{10, 100};
// A clause holds on about one in `kRowsAFiring` of its class's rows. The pruning automata get
// enough states that pruning starts `kShareBeforePruning` of the way through the fit.
inline constexpr double kPruneMargin = 0.01;
inline constexpr double kRowsAFiring = 4, kShareBeforePruning = 1.0 / 3;
inline constexpr Bounds kStatesAnAction{10, 500};

// The Tsetlin machine that proposes an outcome's parents. Each proposal is tested on other rows, so
// these constants trade time against missed parents, and do not affect the false positive rate.

// Clauses per class. Each context in which a parent matters needs one; time grows in proportion.
inline constexpr size_t kProposerClauses = 200;
// The vote threshold T. With a higher one, more clauses get feedback from each sample.
inline constexpr int kProposerThreshold = 100;
// The specificity s. Higher gives longer clauses: narrower contexts, with fewer rows to verify on.
inline constexpr double kProposerSpecificity = 10;
// The pruning automata's margin and number of states. A wider margin drops noisy copies of a parent
// sooner, and faint parents too; more states decide more surely and more slowly.
inline constexpr double kProposerMargin = 0.02;
inline constexpr int kProposerStates = 200;
// Training ends after this many samples, or this many epochs of a small table.
inline constexpr size_t kProposerSamples = 300'000;
inline constexpr size_t kProposerEpochs = 200;
// How many of a feature's commonest values get an input bit. Rarer ones have too few rows to test.
inline constexpr int kProposerValues = 16;
inline constexpr double kProposerBytes = 1U << 31;

}  // namespace fsee::tsetlin
