// Whether a policy keeps to the states that a log covers.
//
// An action may have been tried in nearly every logged state, and still lead to states that the log
// never reached, such as a budget spent by noon. So the policy is run on the nearest logged steps.
#pragma once

#include "fsee/fitted_q/nearest_dynamics.hpp"

namespace fsee {

struct Departures {
  double share = 0;  // of a policy's steps, those outside the log
  Subset features;   // in which they lie outside; empty if the share is slight
};

// Keeps a reference to the steps.
class StateCoverage {
 public:
  // `steps` are those of `seen`, with choices for actions. The first few `features` are followed.
  StateCoverage(const Observations& seen, const Trajectories& steps, std::vector<int> features);

  // How often the folds' policies would leave the log.
  // `untried` lists, ascending, the steps at which the log did not try their action.
  Departures departures_of(std::span<const StagedActions> policies,
                           std::span<const Row> untried) const;

 private:
  const Trajectories& steps_;
  std::vector<int> features_;
  NearestDynamics dynamics_;
  float far_;  // the squared distance past which a state is outside the log
  // By step, whether a feature is in its outer 0.1%. A run can stall there, for want of a step that
  // leads further.
  std::vector<bool> is_outlying_;
};

}  // namespace fsee
