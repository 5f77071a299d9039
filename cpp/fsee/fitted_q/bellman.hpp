// Regression weights and targets of a Bellman backup, shared by planning and policy evaluation.
#pragma once

#include <optional>

#include "fsee/data/trajectories.hpp"

namespace fsee {

using Fold = std::optional<size_t>;  // the held-out fold, if any

// A log's steps, ready for backups. Rewards are divided by `scale()`, so that values fit in floats.
class Bellman {
 public:
  // Keeps references. `usual` is the logging policy's likeliest action in each visited state.
  Bellman(const Trajectories& steps, std::span<const Code> usual);

  const Trajectories& steps() const { return steps_; }
  std::span<const Code> usual() const { return usual_; }
  double scale() const { return scale_; }
  std::span<const double> rewards() const { return rewards_; }
  size_t fold_of(size_t step) const;

  // Each step's regression weight. Only steps at the episodes' time limit count if `at_horizon`,
  // and only earlier steps if not. Held-out steps, and those with an unknown outcome, weigh 0.
  std::vector<double> weights(bool at_horizon, Fold held_out) const;
  // The scaled inverse propensity in a step's regression weight; 1 if no propensities were logged.
  double unconfounding(size_t step) const { return unconfounding_[step]; }
  // Replaces each step's inverse propensity by the product over its episode so far. A confounder
  // that lasts has swayed the earlier actions too, which would be credited with its effect.
  void carry_weights_forward();

  // Each step's reward, plus the discount `going_on` times its next state's entry in `values`.
  std::vector<double> targets(std::span<const double> values, double going_on) const;

 private:
  void weigh_terminations();
  void weigh_by_propensities();

  const Trajectories& steps_;
  std::span<const Code> usual_;
  double scale_;
  std::vector<double> rewards_, weights_, unconfounding_;
};

// A policy's actions, by the number of steps left (see `stage_at`) and then by visited state.
using StagedActions = std::vector<std::vector<Code>>;

}  // namespace fsee
