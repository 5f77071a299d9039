// A policy's gain in a nearly deterministic system, by replaying logged steps from nearby states.
//
// Without noise, a value function has cliffs, as where a car just fails to crest a hill. Smooth
// features miss those in Q and in the importance weights alike, so the doubly robust estimate is
// biased however long the log. The dynamics are still smooth in the state, so each step of an
// episode is simulated by the nearest logged step with the policy's action.
#pragma once

#include <optional>

#include "fsee/data/observations.hpp"
#include "fsee/fitted_q/evaluation.hpp"
#include "fsee/fitted_q/nearest_dynamics.hpp"

namespace fsee {

// Estimates gains by nearest-neighbour simulation. Keeps a reference to `steps`.
class Replay {
 public:
  // Returns nothing unless the state has few columns, rewards at the time limit are like earlier
  // ones, and nearest neighbours predict each step nearly exactly.
  static std::optional<Replay> of(const Trajectories& steps, std::span<const Observed> state);

  // The gain of the folds' `policies`. The margin includes the replay's error on the logging
  // policy's return. `unsupported` is the share of replayed steps with no logged step nearby.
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
