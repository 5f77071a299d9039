// The doubly robust scores of one fold's steps. evaluation.hpp has the formula.
#pragma once

#include "fsee/fitted_q/evaluation.hpp"

namespace fsee {

struct FoldScores {
  FoldScores() = default;
  FoldScores(const Bellman& bellman, const Schedule& schedule, size_t fold,
             const Evaluator::Parts& parts, const StagedActions& policy);

  std::vector<Row> steps;  // the held-out steps
  // By held-out step: its score; the sum of its weights over stages; and that sum with each weight
  // times the stage's RMS Bellman error, since one step's error may happen to be small.
  std::vector<double> scores, weights, noise;
  double worst_error = 0;
  double unsupported = 0;  // the share of the policy's steps at which a table has no entry
  // The summed advantage of the held-out steps that enter at stage 0, with their effects followed
  // for a half, three quarters and all of the stages.
  std::array<double, 3> advantages{};
};

}  // namespace fsee
