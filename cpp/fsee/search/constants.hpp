// The tuned numbers of the searches, each with what it trades off. Work is in `sweep_work`'s
// cycles.
#pragma once

#include <array>

#include "fsee/base/types.hpp"

namespace fsee::search {

// Parents and clauses.

// An order is not swept unless some cell would keep this many rows for each of its parts. With
// fewer, hardly any part holds two rows to compare.
inline constexpr double kFewestRowsAPart = 2;
// Clauses take over below this many rows a cell: the least that one more binary parent needs.
inline constexpr double kThinCell = 2 * kFewestRowsAPart;
// Verifying a proposal takes a test for each feature, so more features cost time.
inline constexpr size_t kMostClauseFeatures = 2000;
// Each class of the outcome takes a bank of clauses, so with more the search does not fall back.
inline constexpr int kMostClauseClasses = 64;
// Rows sampled for networks and clauses; sweeps use them all. More show fainter links, slowly.
inline constexpr size_t kMostSampledRows = 50'000;

// A table's boundary.

// The work of one sweep: about half a second, or a tenth of that once there are parents, since each
// order then splits thinner cells and is less likely to repay. Both grow with the table's entries.
inline constexpr double kBoundaryWork = 2e9;
inline constexpr double kBoundaryWorkWithParents = 2e8;
inline constexpr double kBoundaryWorkAnEntry = 20;
// Pairs are by far the likeliest interaction, so they may take this many times as long.
inline constexpr double kPairWorkFactor = 10;
// Parents that leave nothing to explain end the search if G passes both this and that many times
// its null mean. Lower saves the networks' time, but trusts cells that are pure only by being thin.
inline constexpr double kDecisiveG = 100;
inline constexpr double kDecisiveRatio = 5;
// The networks see at least this many features, and this many beyond those that are linked to the
// outcome, as room for spouses. Time grows with about the square of their number.
inline constexpr size_t kNeighbourhood = 30;
inline constexpr size_t kRoomForSpouses = 8;
// The features that chance alone may link to any one, and so bring into the networks. More show
// the networks fainter links, and take the places of real ones.
inline constexpr double kChanceLinks = 0.5;
// Closeness is multiplied by this for each link from the outcome. Higher reaches along chains;
// lower keeps to the outcome's neighbours.
inline constexpr double kLinkDecay = 0.3;

// The stepwise search for a sum of terms.

// No term is admitted above this p, where one coefficient stops paying for itself by the AIC.
// Columns above it wait while the others are admitted.
inline constexpr double kWeakestP = 0.157;
// The level for terms among columns that are kept already. It can be lenient, since they admit
// nobody, and a shape that is missed lets a correlated column stand in for it.
inline constexpr double kRefiningAlpha = 0.05;
// The coefficients that such terms may add. Every later test costs time in proportion.
inline constexpr size_t kMostRefinements = 200;
// The coefficients of a pair of kept columns, and of a set that a sweep proposed. Wider terms
// follow more, and take longer to test. Each coefficient also needs this many rows.
inline constexpr size_t kWidestPair = 32, kWidestProposal = 128;
inline constexpr size_t kRowsACoefficient = 10;
// A table of labels may have this many, if the sweep that proposed it found it significant.
inline constexpr size_t kWidestTable = 512;
// Terms that pass the score test but fail a confirming one, before a step gives up.
inline constexpr int kMostConfirmations = 6;
// A term that failed the sandwich test keeps about the same share of its score as the sum changes.
// It is tried again only if this many times that share would pass.
inline constexpr double kRetryRoom = 1.2;
// Log p's this close, relatively, differ only by rounding.
inline constexpr double kTiedLogP = 1e-4;
// A column may be standing in for kept ones if they predict this share of its variance.
inline constexpr double kPredictedShare = 0.25;
// The closest of those are given its terms before it is tested again. More cost a test each.
inline constexpr size_t kMostCorrelates = 3;
// A column with no such correlates stays without more tests if its log p is this many times its
// bar.
inline constexpr double kDecisiveBars = 3;
// So does one that has passed them, while its log p is at least this share of what it was then.
inline constexpr double kSteadyShare = 0.9;
// Rows sampled for correlations and shadows, which need be right only to about 0.01.
inline constexpr size_t kCorrelationRows = 20'000;
// The sets that a sweep proposes, and the highest order that is swept unless more is asked for.
inline constexpr size_t kProposedSets = 5;
inline constexpr int kHighestTermOrder = 5;
// The work of a sweep past pairs, once there are terms. See kBoundaryWork.
inline constexpr double kTermSweepWork = 1e8;
// The sets that are tested of those that clauses hold, commonest first.
inline constexpr size_t kMostClauseSets = 2000;
// Classes are swept within strata of the fitted logit: one for this many rows, within these bounds.
// More strata hide more of what the model knows, and thin the cells.
inline constexpr size_t kRowsAStratum = 2000;
inline constexpr size_t kFewestStrata = 4, kMostStrata = 32;
// Above this kurtosis of the errors, a few rows decide a least-squares fit, so the target's ranks
// are fitted instead. Normal errors have 3, and exponential ones 9.
inline constexpr double kHeavyTails = 20;
// Whole numbers with fewer values than this are always described as classes.
inline constexpr int kFewestNumericClasses = 5;
// Others are described by their mean if its one equation gains this share of what the chain does.
inline constexpr double kAmountShare = 0.5;

// Order MCMC and its family scores.

// Chains, and the rounds of each that are discarded and kept. More steady the probabilities, and
// cost time in proportion.
inline constexpr int kChains = 4;
inline constexpr int kWarmUpRounds = 12;
inline constexpr int kKeptRounds = 12;
// A chain starts at temperature 1 + this * rows, since the gaps between modes grow with the rows.
// Hotter leaves a mode more surely, and needs longer to cool. The warm-up's last rounds are cold.
inline constexpr double kTemperatureARow = 0.003;
inline constexpr int kColdRounds = 2;
// Families this many nats below the best allowed one are skipped, and those this many below one of
// their subsets are not pooled. Larger is more exact, and slower.
inline constexpr double kNegligibleNats = 8;
inline constexpr double kUnpooledNats = 4;
// The Dirichlet concentrations that a score averages over, from near-deterministic tables to faint
// effects. Each costs one more pass over the counts.
inline constexpr std::array kConcentrations{0.5, 3.0, 20.0};
// The share of the Dirichlet's mean that is uniform; the rest is the child's frequencies. More
// makes a rare value less of a surprise, and fits a skewed child worse.
inline constexpr double kUniformShare = 0.2;
// Minus the log prior of an edge. Higher gives fewer false neighbours, and misses faint ones.
inline constexpr double kEdgeNats = 3;
// Counts whose rising factorials are tabled. More save log-gamma calls, and take longer to set up.
inline constexpr int kTabledCounts = 128;

// A log's network.

// Alpha for a parent that is not yet needed. It is low because a false one brings all its ancestors
// into the plan. Every search is one more chance of a fluke, while with more data a real parent
// clears any bar, so it is divided by steps / kAlphaDecaySteps, held from 1 to kMostAlphaDecay.
inline constexpr double kNewFeatureAlpha = 0.001;
inline constexpr double kAlphaDecaySteps = 500;
inline constexpr double kMostAlphaDecay = 10;
// Alpha for the action, a feature's own past and features that are needed anyway. A false one only
// doubles a table, and a missed one spoils the plan. For features it is divided by
// 1 + steps / kNeededDecaySteps, down to kNewFeatureAlpha.
inline constexpr double kNeededFeatureAlpha = 0.02;
inline constexpr double kNeededDecaySteps = 100;
// Shares of a search's work, for each sweep of the reward's sum, of the reward's or termination's
// table, and of a feature that has parents already. Interactions are likeliest where nothing
// simpler has been found, so a feature without parents gets a full share.
inline constexpr double kRewardSumShare = 0.25;
inline constexpr double kTableShare = 0.5;
inline constexpr double kExplainedShare = 0.125;
// The entries of one table, which bounds the model's memory and the planner's time.
inline constexpr double kMostTableEntries = 1 << 22;
// The tables of a mask share that many, but each may have these.
inline constexpr double kFewestMaskCells = 1 << 10;
// A table that has run out of rows is reported as incomplete from this many parents. With fewer,
// the log is merely short.
inline constexpr size_t kManyParents = 5;
// An action is tried in this many of the busiest groups. More share more data, at a test each.
inline constexpr std::ptrdiff_t kMostGroupsTried = 8;
// A reward with up to this many values is also searched as a table, which finds rare rewards sooner
// than a sum does. More values thin its cells.
inline constexpr int kFewRewardValues = 8;
// A reward is rare if, on this many levels, the action alone tells it on this share of the steps. A
// lower share treats more rewards as rare, which asks more rows of each new parent.
inline constexpr int kRareRewardLevels = 32;
inline constexpr double kRareRewardShare = 0.8;

// The reward's sum of terms.

// A squared error below this share of the total is rounding, and a gain below this many nats too.
inline constexpr double kExactError = 1e-9;
inline constexpr double kLeastGain = 1e-6;
// Naming a feature costs ln(features) plus this many nats, and each column of a term that many.
// Higher gives fewer false parents and smaller terms, and needs more steps.
inline constexpr double kNamingNats = 2;
inline constexpr double kColumnNats = 1;
// A sum with more parameters than this share of the rows could fit anything. It pays this many nats
// a row, which is more than an exact fit gains: -ln(kExactError) / 2 = 10.4.
inline constexpr double kMostParametersARow = 0.6;
inline constexpr double kSaturatedNatsARow = 20;
// A gain counts only if it rests on more than this many rows. Fewer finds a term sooner, and lets
// outliers make one.
inline constexpr double kFewestChangedRows = 3;
// While growing, a term need pay only this share of its penalty. Lower gets past terms that hide
// each other, and fits more sums in vain.
inline constexpr double kGrowingPenaltyShare = 0.3;
// Below this many rows a fit is cheap and an early mistake is likely, so the search tries harder.
inline constexpr double kFewRows = 1000;
// Terms added without a better score before growth stops, and terms proposed for each addition.
// More find more, at a fit each.
inline constexpr int kIdleTerms = 2, kIdleTermsOnFewRows = 6;
inline constexpr size_t kProposedTerms = 4, kProposedTermsOnFewRows = 8;
// A proposal is ranked with this share of its naming cost. Lower lets more new features be fitted.
inline constexpr double kProposalNamingShare = 0.25;
// The size of one term. A fit's time grows with its cells, and a sweep's with its columns.
inline constexpr double kMostTermCells = 4096;
inline constexpr int kMostTermColumns = 8;
// An order is swept only if a binary term of that order would have more than this many rows a cell.
inline constexpr double kFewestTermRows = 4;
// Up to this many rows times candidates, for each order, all are scored on the errors themselves.
// Past it a sweep on their random signs screens them, which is far quicker and a little less keen.
inline constexpr double kUnscreenedWork = 5e6;
// A random sign is linear in the error over this many standard deviations. Wider clips fewer
// errors, and adds more noise.
inline constexpr double kSignWidth = 3;

}  // namespace fsee::search
