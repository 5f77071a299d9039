// Cross-validates feature selection, rerunning it in each fold so that scores are not optimistic.
#pragma once

#include "fsee/boundary/boundary.hpp"

namespace fsee {

struct HeldOut {
  // The score of each fold that could be scored: for classes the AUC (the mean over classes, if
  // more than two), and for numbers R squared against the training rows' mean.
  std::vector<double> scores;
  size_t rows = 0;  // the rows used, after any subsampling
  // For each column passed as `asked`: the mean score lost when a fold's model is refitted without
  // the column, and the number of folds that kept the column.
  std::vector<double> losses;
  std::vector<int> times_kept;
};

// Related rows stay in one fold. `scale` is the target's scale in the selection on all rows.
HeldOut cross_validate(const Table& table, const Target& target, const Subset& candidates,
                       const BoundarySettings& settings, Scale scale, const Subset& asked);

}  // namespace fsee
