// Drift: a change over time in the logging policy or in the rewards. If both change, time confounds
// the actions, so value estimates adjust for it. Clocks are numbered as in `Trajectories::clocks`.
#pragma once

#include "fsee/offline/choices.hpp"

namespace fsee {

// What a log's episodes are sorted by, if anything. It may be sorted by action first.
struct Sorting {
  // `seen` must hold every feature.
  explicit Sorting(const Observations& seen);

  bool by_action = false, by_reward = false;
  Subset features;
  // The usable time axes, as indices into `Trajectories::clocks`. Episode order is left out if the
  // log is undated and sorted by reward or by a many-valued column.
  Subset clocks;
};

// Hat basis functions of a coarse linear spline in each clock (measure of time), at each point.
std::vector<std::vector<double>> clock_curves(const Trajectories& steps, const Subset& clocks);

struct Drift {
  Drift(const LoggedChoices& choices, const Subset& clocks);

  // Regressors, by point: curves of the clocks, the cohorts' means, and the periods.
  std::vector<std::vector<double>> features;
  std::vector<double> periods;  // by point; the logging policy is steady within each
  bool in_actions = false, in_rewards = false;
  bool by_cohort = false;      // whether actions are compared within cohorts
  bool fixes_actions = false;  // whether each period all but always took one action
};

}  // namespace fsee
