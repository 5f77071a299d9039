// Detects drift: a change over time in the logging policy or in the rewards. If both change, time
// confounds the actions, so value estimates adjust for it. A "clock" is one of the log's time axes.
#pragma once

#include "fsee/offline/choices.hpp"

namespace fsee {

// The columns by which a log's episodes are sorted, if any. The action may be the first sort key.
struct Sorting {
  // Detects the sorting. `seen` must hold every feature.
  explicit Sorting(const Observations& seen);

  bool by_action = false, by_reward = false;
  Subset features;
  // The usable time axes, as indices into `Trajectories::clocks`. Episode order is left out if the
  // log is undated and sorted by reward or by a many-valued column.
  Subset clocks;
};

// Hat basis functions of a coarse linear spline in each time axis of `clocks`, at each state.
std::vector<std::vector<double>> clock_curves(const Trajectories& steps, const Subset& clocks);

struct Drift {
  Drift(const LoggedChoices& choices, const Subset& clocks);

  // Regressors for drift, by state: splines of time, means of same-time steps, and period dummies.
  std::vector<std::vector<double>> features;
  std::vector<double> periods;  // by state, its period: a time of steady logging policy
  bool in_actions = false, in_rewards = false;
  bool by_cohort = false;      // whether actions are compared among same-time steps
  bool fixes_actions = false;  // whether, at any one time, nearly all steps took one action
};

}  // namespace fsee
