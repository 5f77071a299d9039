// The terms of a reward that is a sum of small tables, and proposals for one more.
#pragma once

#include "fsee/count/sweep.hpp"
#include "fsee/data/log.hpp"

namespace fsee {

using Terms = std::vector<Subset>;  // columns of a log's table; none lies within another

// Adds a term in place of those that lie within it.
Terms with(Terms terms, const Subset& term);
Subset columns_of(const Terms& terms);

// The nats that it costs to pick these columns out of all. The action's columns are free.
double naming_cost(const Log& log, const Subset& columns);

// The few terms of `columns` that best fit, each by itself, the errors that `terms` leave. The
// limit's work binds only past order 2.
Terms propose_terms(const Log& log, const Subset& columns, const Terms& terms,
                    std::span<const double> errors, SweepLimit limit, int threads);

}  // namespace fsee
