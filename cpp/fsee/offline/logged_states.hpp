// The discrete states at a sample's points, each with what the logging policy tried there.
#pragma once

#include "fsee/fitted_q/bellman.hpp"
#include "fsee/offline/log_policy.hpp"

namespace fsee {

// Keeps references to the steps and the menu, which are of a sample of the narrowed log.
class LoggedStates {
 public:
  LoggedStates(const Log& log, const Network& network, const Trajectories& steps, const Menu& menu);

  // For `PlanSettings::tried`. An action is tried in a state if half the visits' menus offer it.
  Mask tried_pairs() const;
  StagedActions actions_of(const LogPolicy& policy) const;
  // Whether `steady`, which ignores the time step, forgoes much of the gain of `staged`.
  bool need_step(const LogPolicy& staged, const LogPolicy& steady) const;

 private:
  const Trajectories& steps_;
  const Menu& menu_;
  std::vector<int> arities_;
  std::vector<std::vector<Code>> states_;  // the distinct states
  std::vector<Row> numbers_;               // by point, an index into `states_`
};

}  // namespace fsee
