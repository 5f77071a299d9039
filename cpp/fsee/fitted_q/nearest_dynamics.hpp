// A model of a few columns' dynamics that needs no form: a step goes as the nearest logged step
// with the same action did, shifted by that action's linear fit of the dynamics.
#pragma once

#include <functional>

#include "fsee/fitted_q/bellman.hpp"
#include "fsee/fitted_q/nearest.hpp"

namespace fsee {

// Keeps a reference to the steps.
class NearestDynamics {
 public:
  struct Step {
    Place place;
    NearestPoints::Found here, like;  // the nearest logged step, and the nearest with the action
    double share;                     // the share of episodes that are not yet truncated
  };

  // There may be at most `kMostDimensions` columns.
  NearestDynamics(const Trajectories& steps, std::span<const Observed> columns);

  const Place& place(Row point) const { return places_[point]; }
  // The logged step of another episode that is nearest to `step`, among those with its action.
  NearestPoints::Found twin_of(Row step) const {
    return by_choice_[steps_.actions[step]].nearest(places_[step], steps_.episode[step]);
  }
  // Where logged step `like` would have led from `place`.
  Place next_from(const Place& place, Row like) const;
  // The squared distance that a logged state seldom has to the nearest in another episode. With
  // `same_action`, that state must have had the same action.
  float far(bool same_action) const;

  // Runs an episode from the state of step `start`, taking the policy's action for the nearest
  // logged step or, if the policy is null, that step's logged action.
  void run(Row start, const StagedActions* policy,
           const std::function<void(const Step&)>& visit) const;

 private:
  void fit_slopes(size_t dimensions);

  const Trajectories& steps_;
  std::vector<Place> places_;  // by point
  // By choice, next-state column and then state column.
  std::vector<std::array<Place, kMostDimensions>> slopes_;
  NearestPoints all_;
  std::vector<NearestPoints> by_choice_;
};

}  // namespace fsee
