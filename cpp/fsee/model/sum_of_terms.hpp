// Predictors that are a constant plus a sum of small tables, by least squares.
#pragma once

#include <memory>

#include "fsee/data/log.hpp"
#include "fsee/model/predictor.hpp"

namespace fsee {

// Predicts `of` by a sum of tables, one for each of `terms`: sets of state or action columns.
std::unique_ptr<Predictor> sum_of_terms(const Log& log, MeanOf of, std::vector<Subset> terms);

}  // namespace fsee
