// Proposes further terms for the reward's sum, from its residuals.
#pragma once

#include "fsee/count/sweep.hpp"
#include "fsee/data/log.hpp"

namespace fsee {

using Terms = std::vector<Subset>;  // each a set of a log's columns; none contains another

// Adds `term`, and drops the terms that lie within it.
Terms with(Terms terms, const Subset& term);
inline Subset columns_of(const Terms& terms) { return sorted_distinct(concatenated(terms)); }

// The penalty in nats for picking `columns` out of all features. The action's columns are free.
double naming_cost(const Log& log, const Subset& columns);

// The few new terms over `columns` that each best fit the residuals of `terms`. `limit.work` limits
// only the search for interactions of three or more columns.
Terms propose_terms(const Log& log, const Subset& columns, const Terms& terms,
                    std::span<const double> residuals, SweepLimit limit, int threads);

}  // namespace fsee
