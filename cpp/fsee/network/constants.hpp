// The tuned numbers of the search for a log's network, each with what it trades off.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::network {

// Alpha for a parent that is not yet needed. It is low because a false parent brings all its
// ancestors into the plan. Each search risks a false positive, and a real parent clears any bar in
// time, so alpha is divided by steps / kAlphaDecaySteps, up to kMostAlphaDecay.
inline constexpr double kNewFeatureAlpha = 0.001;
inline constexpr double kAlphaDecaySteps = 500;
inline constexpr double kMostAlphaDecay = 10;
// Alpha for the action, a feature's previous value and features that are needed anyway. A false
// parent here only doubles a table, while a missed one spoils the plan. For features, alpha is
// divided by 1 + steps / kNeededDecaySteps, down to kNewFeatureAlpha.
inline constexpr double kNeededFeatureAlpha = 0.02;
inline constexpr double kNeededDecaySteps = 100;
// Shares of a search's work, for each sweep of the reward's sum, of the reward's or termination's
// table, and of a feature that has parents already. Interactions are likeliest where nothing
// simpler has been found, so a feature without parents gets a full share.
inline constexpr double kRewardSumShare = 0.25;
inline constexpr double kTableShare = 0.5;
inline constexpr double kExplainedShare = 0.125;
// The most entries in one table, which bounds the model's memory and the planner's time.
inline constexpr double kMostTableEntries = 1 << 22;
// The tables of a mask split kMostTableEntries, but each may have at least this many cells.
inline constexpr double kFewestMaskCells = 1 << 10;
// A table that has run out of rows is reported as incomplete from this many parents. With fewer,
// the log is merely short.
inline constexpr size_t kManyParents = 5;
// An action is tested against this many of the busiest groups. More pool more data, at a test each.
inline constexpr std::ptrdiff_t kMostGroupsTried = 8;
// A reward with up to this many values is also searched as a table, which finds rare rewards sooner
// than a sum does. More values thin its cells.
inline constexpr int kFewRewardValues = 8;
// A reward is rare if, cut into kRareRewardLevels, the action alone predicts it on this share of
// the steps. A lower share treats more rewards as rare, which asks more rows of each new parent.
inline constexpr int kRareRewardLevels = 32;
inline constexpr double kRareRewardShare = 0.8;

// The reward's sum of terms.

// Rounding: a squared error below kExactError of the total, and a gain below kLeastGain nats.
inline constexpr double kExactError = 1e-9;
inline constexpr double kLeastGain = 1e-6;
// The penalty is ln(features) + kNamingNats for each feature used, and kColumnNats for each column
// of a term. Higher gives fewer false parents and smaller terms, and needs more steps.
inline constexpr double kNamingNats = 2;
inline constexpr double kColumnNats = 1;
// A sum with more than kMostParametersARow could fit anything. Its penalty, kSaturatedNatsARow, is
// more than an exact fit gains a row: -ln(kExactError) / 2 = 10.4.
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
// Growth stops after kIdleTerms additions with no better score. Each addition picks among
// kProposedTerms. More of either find more, at a fit each.
inline constexpr int kIdleTerms = 2, kIdleTermsOnFewRows = 6;
inline constexpr size_t kProposedTerms = 4, kProposedTermsOnFewRows = 8;
// A proposal is ranked with this share of its naming cost. Lower lets more new features be fitted.
inline constexpr double kProposalNamingShare = 0.25;
// The size of one term. A fit's time grows with its cells, and a sweep's with its columns.
inline constexpr double kMostTermCells = 4096;
inline constexpr int kMostTermColumns = 8;
// An order is swept only if a binary term of that order would have more than this many rows a cell.
inline constexpr double kFewestTermRows = 4;
// Candidates are scored on the residuals while rows * candidates / order is at most this. Past it,
// a sweep of the residuals' random signs screens them, far quicker and with a little less power.
inline constexpr double kUnscreenedWork = 5e6;
// A random sign's chance is linear in the residual over this many standard deviations. Wider clips
// fewer residuals, and adds more noise.
inline constexpr double kSignWidth = 3;

}  // namespace fsee::network
