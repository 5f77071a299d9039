// The distinct discrete states in a sample, each with the actions that the logging policy tried.
#pragma once

#include "fsee/fitted_q/bellman.hpp"
#include "fsee/offline/log_policy.hpp"

namespace fsee {

// Keeps references to `steps` and `menu`, which must come from a sample of `log`.
class LoggedStates {
 public:
  LoggedStates(const Log& log, const Network& network, const Trajectories& steps, const Menu& menu);

  // The mask for `PlanSettings::tried`: the actions that the menu allows at half a state's visits.
  Mask tried_pairs() const;
  StagedActions actions_of(const LogPolicy& policy) const;
  // Whether `steady`, which ignores the time step, forgoes much of the gain of `staged`.
  bool need_step(const LogPolicy& staged, const LogPolicy& steady) const;

 private:
  const Trajectories& steps_;
  const Menu& menu_;
  std::vector<int> arities_;
  std::vector<std::vector<Code>> states_;  // the distinct states
  std::vector<Row> numbers_;               // by visited state, an index into `states_`
};

}  // namespace fsee
