// A sample's actions recoded as choices (labels, or ranges of amounts), and those allowed by point.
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
  Trajectories steps;           // with each action replaced by its choice
  std::vector<Observed> parts;  // each part of the action, with a value per choice
  std::vector<Code> usual;      // the likeliest choice, by point
  std::vector<Code> classes;    // each step's class in the logging policy's tree
};

}  // namespace fsee
