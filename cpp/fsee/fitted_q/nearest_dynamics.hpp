// A nonparametric model of a few columns' dynamics: the next state is that of the nearest logged
// step with the same action, corrected by that action's linear fit of the dynamics.
#pragma once

#include <functional>

#include "fsee/fitted_q/bellman.hpp"
#include "fsee/fitted_q/nearest.hpp"

namespace fsee {

// Simulates episodes from nearest logged steps. Keeps a reference to `steps`.
class NearestDynamics {
 public:
  struct Step {
    Place place;
    NearestPoints::Found here, like;  // the nearest logged step: of all, and with the same action
    double share;                     // the share of episodes that are not yet truncated
  };

  // There may be at most `kMostDimensions` columns.
  NearestDynamics(const Trajectories& steps, std::span<const Observed> columns);

  const Place& place(Row point) const { return places_[point]; }
  // The logged step of another episode that is nearest to `step`, among those with its action.
  NearestPoints::Found twin_of(Row step) const {
    return by_choice_[steps_.actions[step]].nearest(places_[step], steps_.episode[step]);
  }
  // The next state of logged step `like`, corrected linearly for starting from `place` instead.
  Place next_from(const Place& place, Row like) const;
  // The squared distance past which a neighbour is unusually far, going by logged states' nearest
  // neighbours in other episodes. With `same_action`, only those with the same action count.
  float far(bool same_action) const;

  // Runs an episode from the state of step `start`, taking the policy's action for the nearest
  // logged step or, if the policy is null, that step's logged action. Each step follows a random
  // near one within `reach`, or a noisy run would fall into a cycle through the same draws of
  // noise.
  void run(Row start, const StagedActions* policy, float reach,
           const std::function<void(const Step&)>& visit) const;

 private:
  void fit_slopes(size_t dimensions);

  const Trajectories& steps_;
  std::vector<Place> places_;  // each visited state's coordinates
  // The linear dynamics' coefficients, by action, next-state column and then state column.
  std::vector<std::array<Place, kMostDimensions>> slopes_;
  NearestPoints all_;
  std::vector<NearestPoints> by_choice_;
};

}  // namespace fsee
