// The doubly robust scores of one fold's steps. evaluation.hpp has the formula.
#pragma once

#include "fsee/fitted_q/evaluation.hpp"

namespace fsee {

struct FoldScores {
  FoldScores() = default;
  FoldScores(const Bellman& bellman, const Schedule& schedule, size_t fold,
             const Evaluator::Parts& parts, const StagedActions& policy);

  std::vector<Row> steps;  // the held-out steps
  // By held-out step: its score; its importance weights summed over backups; and that sum with each
  // weight times the backup's RMS Bellman error, since one step's error may happen to be small.
  std::vector<double> scores, weights, noise;
  double worst_error = 0;
  double unsupported = 0;  // the share of the policy's steps with no data in the Q table
  // The policy's advantage, summed over the held-out steps at which the evaluation window starts,
  // with effects followed for a half, three quarters and all of the window.
  std::array<double, 3> advantages{};
};

}  // namespace fsee
