// Predictors that are a conditional table: each cell predicts the mean of the steps that fell in
// it.
#pragma once

#include <memory>

#include "fsee/data/log.hpp"
#include "fsee/model/predictor.hpp"

namespace fsee {

// Each takes one domain for each group of actions that share a table. No action is in two groups.
// A cell with no data predicts the mean of its whole table.

// The chance of each next value, in an episode that goes on. If the feature is its own parent, a
// cell with no data predicts that it stays as it is.
std::unique_ptr<Predictor> next_value_table(const Log& log, int feature,
                                            std::vector<Domain> groups);
// The chance that the step ends the episode.
std::unique_ptr<Predictor> termination_table(const Log& log, std::vector<Domain> groups);
// The expected reward.
std::unique_ptr<Predictor> reward_table(const Log& log, std::vector<Domain> groups);

}  // namespace fsee
