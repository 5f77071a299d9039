// Whether a policy keeps to the states that a log covers.
//
// An action may have been tried in nearly every logged state, and still lead to states that the log
// never reached, such as a budget spent by noon. So the policy is simulated by nearest neighbours.
#pragma once

#include "fsee/fitted_q/nearest_dynamics.hpp"

namespace fsee {

struct PolicyDepartures {
  double share = 0;  // the share of a policy's steps that lie outside the logged states
  Subset features;   // the features in which it strays most; empty if `share` is slight
};

// Simulates policies to see if they leave the logged states. Keeps a reference to `steps`.
class StateCoverage {
 public:
  // `steps` are those of `seen`, with actions binned. Only the first few `features` are simulated.
  StateCoverage(const Observations& seen, const Trajectories& steps, std::vector<int> features);

  // How often the folds' policies would leave the logged states. `untried` lists, ascending, the
  // steps at which the log never tried the policy's action, which count as leaving too.
  PolicyDepartures departures_of(std::span<const StagedActions> policies,
                                 std::span<const Row> untried) const;

 private:
  const Trajectories& steps_;
  std::vector<int> features_;
  NearestDynamics dynamics_;
  float far_;  // the squared distance past which a state is outside the log
  // By step, whether any feature is in its outer 0.1%. That counts as outside the log, since a
  // simulation can stall there for want of a logged step that leads further.
  std::vector<bool> is_outlying_;
};

}  // namespace fsee
