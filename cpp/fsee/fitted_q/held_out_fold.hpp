// The doubly robust scores of one fold's steps. evaluation.hpp has the formula.
#pragma once

#include "fsee/fitted_q/evaluation.hpp"

namespace fsee {

struct FoldScores {
  FoldScores() = default;
  FoldScores(const Bellman& bellman, const Schedule& schedule, size_t fold,
             const Evaluator::Parts& parts, const StagedActions& policy);

  std::vector<Row> steps;  // that are held out
  // By held-out step: its score; its weights over all stages; and those times each stage's common
  // spread of errors, since its own error may happen to be small.
  std::vector<double> scores, weights, noise;
  double worst_error = 0;
  double unsupported = 0;  // the share of the policy's steps at which a table has no entry
  // The advantage of the steps that enter first, if they are followed for a half, three quarters
  // and all of the window.
  std::array<double, 3> advantages{};
};

}  // namespace fsee
