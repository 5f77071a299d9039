// A policy's gain over the logging policy, by doubly robust fitted Q evaluation, cross-fitted.
//
// Each fold's policy and values are fitted on the other folds. A held-out episode then scores
//
//   V(its start) + the sum over its steps of w * Bellman error - its own return,
//
// where w carries the logged steps to where the policy would be. The score's mean is right if either
// the values or those weights are.
#pragma once

#include <functional>
#include <memory>

#include "fsee/fitted_q/bellman.hpp"
#include "fsee/fitted_q/smoother.hpp"

namespace fsee {

struct Evaluation {
  double gain = 0, margin = 0;  // in return an episode; the margin is for 95%
  double unsupported = 0;       // the share of the policy's steps that the log could not have taken
  size_t steps = 0;             // the most that an episode was followed for
};

// Both are called from several threads.
using SmootherFor = std::function<std::unique_ptr<Smoother>(std::span<const double> weights)>;
using PolicyWithout = std::function<StagedActions(size_t fold)>;

// The episodes must be ordered, and at least one for each fold.
Evaluation evaluate(const Bellman& bellman, const SmootherFor& smoother_for,
                    const PolicyWithout& policy_without, int threads);

}  // namespace fsee
