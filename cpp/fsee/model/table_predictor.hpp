// Predictors that are conditional tables: each cell predicts the mean outcome of its steps.
#pragma once

#include <memory>

#include "fsee/data/log.hpp"
#include "fsee/model/predictor.hpp"

namespace fsee {

// In both functions below, `groups` gives each disjoint group of actions one table, over its own
// parents. A cell with no data predicts the mean of its whole table.

// Predicts the chance of each next value of `feature`, given that the episode goes on. If the
// feature is its own parent, a cell with no data predicts no change.
std::unique_ptr<Predictor> next_value_table(const Log& log, int feature,
                                            std::vector<Domain> groups);
std::unique_ptr<Predictor> mean_table(const Log& log, MeanOf of, std::vector<Domain> groups);

}  // namespace fsee
