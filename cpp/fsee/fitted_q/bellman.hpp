// What planning and evaluation share: the steps that a backup may use, their weights and targets.
#pragma once

#include <optional>

#include "fsee/data/trajectories.hpp"

namespace fsee {

using Fold = std::optional<size_t>;  // the held-out fold, if any

// Rewards are divided by `scale()`, so that values fit in floats.
class Bellman {
 public:
  // Keeps references. `usual` is the logging policy's likeliest action at each point.
  Bellman(const Trajectories& steps, std::span<const Code> usual);

  const Trajectories& steps() const { return steps_; }
  std::span<const Code> usual() const { return usual_; }
  double scale() const { return scale_; }
  std::span<const double> rewards() const { return rewards_; }
  size_t fold_of(size_t step) const;

  // Each step's regression weight. Only steps at the horizon (where those pay differently) count if
  // `at_horizon`, and only the others if not. Held-out steps and unknown outcomes weigh 0.
  std::vector<double> weights(bool at_horizon, Fold held_out) const;
  // The scaled inverse propensity in a step's regression weight; 1 if no propensities were logged.
  double unconfounding(size_t step) const { return unconfounding_[step]; }
  // Replaces each inverse propensity by their product over the episode so far. A lasting confounder
  // has swayed the earlier actions too, which would otherwise be credited with its effect.
  void carry_weights_forward();

  // Each step's reward, plus `going_on` times the value of the point that it led to.
  std::vector<double> targets(std::span<const double> values, double going_on) const;

 private:
  void weigh_terminations();
  void weigh_by_propensities();

  const Trajectories& steps_;
  std::span<const Code> usual_;
  double scale_;
  std::vector<double> rewards_, weights_, unconfounding_;
};

// A policy's action by stage, as in `stage_at`, and then by point.
using StagedActions = std::vector<std::vector<Code>>;

}  // namespace fsee
