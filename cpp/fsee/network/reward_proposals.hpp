// Proposes further terms for the reward's sum, from its residuals.
#pragma once

#include "fsee/count/sweep.hpp"
#include "fsee/data/log.hpp"

namespace fsee {

using Terms = std::vector<Subset>;  // columns of a log's table; none lies within another

// Adds `term`, and drops the terms that lie within it.
Terms with(Terms terms, const Subset& term);
Subset columns_of(const Terms& terms);

// The penalty in nats for picking `columns` out of all features. The action's columns are free.
double naming_cost(const Log& log, const Subset& columns);

// The few terms over `columns` that each best fit the residuals of `terms`. `limit.work` applies
// only past order 2.
Terms propose_terms(const Log& log, const Subset& columns, const Terms& terms,
                    std::span<const double> residuals, SweepLimit limit, int threads);

}  // namespace fsee
