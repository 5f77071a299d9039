// Cross-validation of a selection. Each fold selects anew, since a score on rows that chose the
// columns is too high.
#pragma once

#include "fsee/boundary/boundary.hpp"

namespace fsee {

struct HeldOut {
  // For each fold that could be scored. Classes get the AUC, averaged over them if they are more
  // than two. Numbers get R squared against the mean of the rows that were fitted.
  std::vector<double> scores;
  size_t rows = 0;  // in the sample
  // For each column that was asked about: the mean score that is lost when a fold's sum is refitted
  // without it, and the folds that kept it.
  std::vector<double> losses;
  std::vector<int> times_kept;
};

// Rows of one group stay in one fold. `scale` is that of the selection on all rows.
HeldOut cross_validate(const Table& table, const Target& target, const Subset& candidates,
                       const BoundarySettings& settings, Scale scale, const Subset& asked);

}  // namespace fsee
