// A policy's gain in a nearly deterministic system, by replaying logged steps from nearby states.
//
// Noise smooths values. Without it they have cliffs, as where a car just fails to crest a hill, and
// smooth features miss those in the values and in the weights alike, so that the doubly robust
// estimate is biased however long the log. The steps themselves are still smooth in the state. So
// an episode is replayed from the nearest logged step with the policy's action.
#pragma once

#include <optional>

#include "fsee/data/observations.hpp"
#include "fsee/fitted_q/evaluation.hpp"
#include "fsee/fitted_q/nearest_dynamics.hpp"

namespace fsee {

// Keeps a reference to the steps.
class Replay {
 public:
  // Returns nothing unless the state has few columns, the last step pays like the others, and
  // nearest neighbours predict each step nearly exactly.
  static std::optional<Replay> of(const Trajectories& steps, std::span<const Observed> state);

  // The margin includes the replay's own error on the logging policy. `unsupported` is the share of
  // steps that are far from any that was logged.
  Evaluation operator()(std::span<const StagedActions> policies) const;

 private:
  struct Episode {
    double reward = 0, steps = 0, far_steps = 0;
  };

  Replay(const Trajectories& steps, std::span<const Observed> state)
      : steps_(steps), dynamics_(steps, state) {}
  // Sets `far_` and `reward_noise_`. Returns whether neighbours predict the steps well enough.
  bool calibrate();
  bool foretells_terminations() const;
  // Replays one episode. With a null policy, each step takes the nearest logged step's action.
  // `uses` counts, by logged step, its replays under a policy less those under a null one.
  Episode run(Row start, const StagedActions* policy, std::span<double> uses) const;

  const Trajectories& steps_;
  NearestDynamics dynamics_;
  float far_ = 0;            // the squared distance past which a neighbour is too far
  double reward_noise_ = 0;  // the rewards' variance between nearest neighbours
};

}  // namespace fsee
