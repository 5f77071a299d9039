// Each kept column's partial dependence: the model's mean prediction when every row is given one
// value of the column.
#pragma once

#include "fsee/boundary/boundary.hpp"

namespace fsee {

enum class Quantity : std::uint8_t {
  kMean,
  kMedian,  // where ranks were fitted
  kChance,  // of one class
  kError,   // the mean size of the residuals, for a column that moves only their spread
};

struct Effect {
  int feature = 0;
  Quantity quantity = Quantity::kMean;
  int outcome = 0;  // the class whose chance moves most
  // The points of the curve, in the column's order. Values are NaN unless the column is real.
  std::vector<int> codes;
  std::vector<double> values, predictions;
  // The mean curve's variance over that of single rows' curves. It is low if the curves cancel.
  double shared = 1;
  Subset partners;  // columns that share a term with `feature`
  // The partner that changes the curve most, if any does by much. `lower` is the curve for its
  // lower half or for `split_code`, its commonest label; `upper` is for the other rows.
  int split = -1, split_code = 0;
  std::vector<double> lower, upper;
};

std::vector<Effect> effects_of(const Table& table, const Variables& variables, const Target& target,
                               const Boundary& boundary);

}  // namespace fsee
