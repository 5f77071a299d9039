// Predictors that are a constant plus a sum of small tables, by least squares.
#pragma once

#include <memory>

#include "fsee/data/log.hpp"
#include "fsee/model/predictor.hpp"

namespace fsee {

// Each term is a set of columns of the log's table, so it may read the action.
std::unique_ptr<Predictor> sum_of_terms(const Log& log, MeanOf of, std::vector<Subset> terms);

}  // namespace fsee
