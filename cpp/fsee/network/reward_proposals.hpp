// Proposes further terms for the reward's sum, from its residuals.
#pragma once

#include "fsee/count/sweep.hpp"
#include "fsee/data/log.hpp"
#include "fsee/model/term_sets.hpp"
#include "fsee/network/term_scorer.hpp"

namespace fsee {

// The extended BIC's penalty, in nats, for choosing the features in `columns`. Actions are free.
double naming_cost(const Log& log, const Subset& columns);

// The few new terms over the scorer's columns that each best fit the residuals of `terms`.
// `limit.work` limits only the search for interactions of three or more columns.
Terms propose_terms(const Log& log, TermScorer& scorer, const Terms& terms,
                    std::span<const double> residuals, SweepLimit limit, int threads);

}  // namespace fsee
