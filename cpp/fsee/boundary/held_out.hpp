// Cross-validates a selection. Each fold selects anew, or its score would be too high.
#pragma once

#include "fsee/boundary/boundary.hpp"

namespace fsee {

struct HeldOut {
  // For each fold that could be scored. Classes get the AUC, averaged over them if they are more
  // than two. Numbers get R squared against the mean of the rows that were fitted.
  std::vector<double> scores;
  size_t rows = 0;  // in the sample
  // For each column of `asked`: the mean score lost when a fold's sum is refitted without the
  // column, and the number of folds that kept the column.
  std::vector<double> losses;
  std::vector<int> times_kept;
};

// Rows of one group stay in one fold. `scale` is that of the selection on all rows.
HeldOut cross_validate(const Table& table, const Target& target, const Subset& candidates,
                       const BoundarySettings& settings, Scale scale, const Subset& asked);

}  // namespace fsee
