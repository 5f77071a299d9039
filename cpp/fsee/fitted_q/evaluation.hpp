// A policy's gain over the logging policy, by doubly robust fitted Q evaluation, cross-fitted.
//
// Each fold's policy and values are fitted on the other folds. A held-out episode then scores the
// sum over its steps of
//
//   Q(state, the policy's action) - Q(state, the logged action) + w * Bellman error,
//
// where w is the density ratio of the policy's state-action visits to the log's, less 1. If Q is
// right, the first part's mean is the gain. If w is right, the second part corrects a wrong Q.
#pragma once

#include <array>
#include <functional>
#include <memory>

#include "fsee/fitted_q/bellman.hpp"
#include "fsee/fitted_q/constants.hpp"
#include "fsee/fitted_q/schedule.hpp"
#include "fsee/fitted_q/smoother.hpp"

namespace fsee {

struct Evaluation {
  double gain = 0, margin = 0;     // in return per episode; the margin is a 95% half-width
  double lowest = 0, highest = 0;  // the bounds on the gain that the rewards' range implies
  double unsupported = 0;      // the share of the policy's steps that the log could not have taken
  size_t steps = 0;            // the most steps over which an action's effect was followed
  std::vector<double> scores;  // by held-out episode; their mean is the gain
};

// The half-width of the 95% confidence interval for the mean of independent scores.
double margin_of(std::span<const double> scores);

// Sets the lowest and highest possible gain in `found`, and floors its margin at rounding error.
void set_limits(const Trajectories& steps, Evaluation& found);

// Builds a regression from a weight for each step. It is called from several threads.
using SmootherFor = std::function<std::unique_ptr<Smoother>(std::span<const double> weights)>;

// Estimates gains by cross-fitting. Keeps a reference to `bellman`, which needs an episode a fold.
class Evaluator {
 public:
  // One fold's regression, for the steps before the horizon or for those at it.
  struct Part {
    std::vector<double> weights;  // by step; 0 if it is held out
    std::unique_ptr<Smoother> smoother;
  };
  using Parts = std::array<Part, 2>;

  Evaluator(const Bellman& bellman, Schedule schedule, const SmootherFor& smoother_for,
            int threads);

  // `policies` has, for each fold, the policy that was fitted without it.
  Evaluation operator()(std::span<const StagedActions> policies) const;

 private:
  const Bellman& bellman_;
  Schedule schedule_;
  std::array<Parts, fitted::kFolds> parts_;
  int threads_;
};

}  // namespace fsee
