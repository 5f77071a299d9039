// What planning and evaluation share: the steps that a backup may use, their weights and targets.
#pragma once

#include <optional>

#include "fsee/data/trajectories.hpp"

namespace fsee {

using Fold = std::optional<size_t>;  // that is held out, if any is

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

  // For the regression of the step at the horizon, which has its own if it pays apart, or for that
  // of the others. Steps that are of no use to it, or are held out, weigh 0.
  std::vector<double> weights(bool at_horizon, Fold held_out) const;
  // The part of a weight that makes the action independent of what guided it. It is 1 if there are
  // no propensities.
  double unconfounding(size_t step) const { return unconfounding_[step]; }
  // Makes that the product over the episode so far. A confounder that lasts has swayed the earlier
  // actions too, and the state would otherwise credit them with it.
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

// Of a sample.
double deviation_of(std::span<const double> values);

// The actions of a policy at every point, by the number of steps that follow. The last of them
// holds for any more.
using StagedActions = std::vector<std::vector<Code>>;

}  // namespace fsee
