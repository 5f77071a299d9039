// A sample's steps as choices among what the logging policy tried.
#pragma once

#include "fsee/fitted_q/features.hpp"
#include "fsee/logger/situation.hpp"

namespace fsee {

// Keeps a reference to the logger.
struct LoggedChoices {
  LoggedChoices(const Observations& seen, const Logger& logger);

  Situation situation;
  Menu menu;
  RuleFeatures rule;
  Trajectories steps;           // with choices for actions
  std::vector<Observed> parts;  // of each choice
  std::vector<Code> usual;      // the likeliest choice, by point
  std::vector<Code> classes;    // by step, as in the logger's tree
};

}  // namespace fsee
