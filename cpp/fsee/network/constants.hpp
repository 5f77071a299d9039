// The tuned numbers of the search for a log's dynamic Bayesian network, and what each trades off.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::network {

// The significance level for a parent not yet in the model. It is low because a false parent brings
// all its ancestors into the plan. Every search risks a false positive, while a true parent passes
// in time, so the level is divided by steps / kAlphaDecaySteps, clamped to [1, kMostAlphaDecay].
inline constexpr double kNewFeatureAlpha = 0.001;
inline constexpr double kAlphaDecaySteps = 500;
inline constexpr double kMostAlphaDecay = 10;
// The significance level for the action, a feature's previous value and features already in the
// model. Such a false parent only enlarges a table, while a missed one spoils the plan. For
// features, the level is divided by 1 + steps / kNeededDecaySteps, down to kNewFeatureAlpha.
inline constexpr double kNeededFeatureAlpha = 0.02;
inline constexpr double kNeededDecaySteps = 100;
// Shares of a search's work budget: for each scan of candidate reward terms, for the reward's or
// termination's table, and for a feature that has parents already. Interactions are likeliest where
// nothing simpler has been found, so a feature without parents gets a full share.
inline constexpr double kRewardSumShare = 0.25;
inline constexpr double kTableShare = 0.5;
inline constexpr double kExplainedShare = 0.125;
// The most entries in one table, which bounds the model's memory and the planner's time.
inline constexpr double kMostTableEntries = 1 << 22;
// A table with too few rows to test more parents is reported as incomplete if it has at least this
// many parents. With fewer, the log is merely short.
inline constexpr size_t kManyParents = 5;
// An action is tested for merging with this many of the busiest action groups, at one test each.
inline constexpr std::ptrdiff_t kMostGroupsTried = 8;
// A reward with up to this many values is also searched as a table, which finds rare rewards sooner
// than a sum does. More values thin its cells.
inline constexpr int kFewRewardValues = 8;
// A reward is rare if the action alone predicts its bin, of kRareRewardLevels, on kRareRewardShare
// of the steps. A lower share treats more rewards as rare, so that new parents need more rows.
inline constexpr int kRareRewardLevels = 32;
inline constexpr double kRareRewardShare = 0.8;

// A noisy-OR's cause with a higher rate belongs in a table, where it can interact with others.
inline constexpr double kStrongRate = 0.5;
// The EM rounds that fit a noisy-OR before any cause is dropped, and again after the last is.
inline constexpr int kSettlingRounds = 15;

// A gain of fewer nats than this is rounding error.
inline constexpr double kLeastGain = 1e-6;
// A reward sum's penalty is ln(features) + kNamingNats for each feature used, and kColumnNats for
// each column of a term, or cause of a noisy-OR. Higher gives fewer false parents, but more slowly.
inline constexpr double kNamingNats = 2;
inline constexpr double kColumnNats = 1;
// A reward sum with over kMostParametersARow parameters per row could fit anything. Its penalty per
// row, kSaturatedNatsARow, is more than an exact fit gains: -ln(terms::kExactError) / 2 = 10.4.
inline constexpr double kMostParametersARow = 0.6;
inline constexpr double kSaturatedNatsARow = 20;
// A reward term's gain in fit counts only if it rests on more than this many rows. Fewer finds a
// term sooner, and lets outliers make one.
inline constexpr double kFewestChangedRows = 3;
// In forward selection, a reward term need gain only this share of its penalty. Lower gets past
// terms that hide each other, and fits more sums in vain.
inline constexpr double kGrowingPenaltyShare = 0.3;
// Below this many rows, fits are cheap and mistakes likely, so the reward search tries harder.
inline constexpr double kFewRows = 1000;
// Forward selection of reward terms stops after kIdleTerms additions with no better score. Each
// addition picks among kProposedTerms. More of either find more, at a fit each.
inline constexpr int kIdleTerms = 2, kIdleTermsOnFewRows = 6;
inline constexpr size_t kProposedTerms = 4, kProposedTermsOnFewRows = 8;
// Proposed terms are ranked with this share of the penalty for new features. Lower tries more.
inline constexpr double kProposalNamingShare = 0.25;
// Caps on a reward term, and on a table times its noisy-OR's causes. Time grows with both numbers.
inline constexpr double kMostTermCells = 4096;
inline constexpr int kMostTermColumns = 8;
// Reward terms of k > 2 columns are searched only if 2^k cells would average over this many rows.
inline constexpr double kFewestTermRows = 4;
// Candidate terms are scored on the residuals while rows * candidates / order is at most this. Past
// it, they are screened on the residuals' randomised signs: far quicker, with a little less power.
inline constexpr double kUnscreenedWork = 5e6;
// For screening, a residual becomes a random bit, whose probability rises linearly from 0 to 1 over
// this many standard deviations. Wider clips fewer residuals, and adds more noise.
inline constexpr double kSignWidth = 3;

}  // namespace fsee::network
