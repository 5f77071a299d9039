// Each kept column's partial dependence: the model's mean prediction when every row is given one
// value of the column.
#pragma once

#include "fsee/boundary/boundary.hpp"

namespace fsee {

enum class Quantity : std::uint8_t {
  kMean,
  kMedian,  // used when the target's ranks were fitted
  kChance,  // the predicted probability of one class
  kError,   // the mean size of the residuals, for a column that moves only their spread
};

struct Effect {
  int feature = 0;
  Quantity quantity = Quantity::kMean;
  int outcome = 0;  // the class shown: the rarer of two, or else the one whose chance varies most
  // Each grid point's code, value (NaN unless the column is real) and mean prediction, in order.
  std::vector<int> codes;
  std::vector<double> values, predictions;
  // The mean curve's variance over the mean variance of per-row curves; low if rows' slopes cancel.
  double shared = 1;
  Subset partners;  // columns that share a term with `feature`
  // `split` is the interacting column that changes the curve most, or -1. `lower` is the curve for
  // that column's lower half or commonest label (`split_code`); `upper` is for the other rows.
  int split = -1, split_code = 0;
  std::vector<double> lower, upper;
};

std::vector<Effect> effects_of(const Table& table, const Variables& variables, const Target& target,
                               const Boundary& boundary);

}  // namespace fsee
