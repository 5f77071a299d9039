// A sample's actions recoded as the logger's choices, with the choices offered at each point.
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
  std::vector<Observed> parts;  // of each choice
  std::vector<Code> usual;      // the likeliest choice, by point
  std::vector<Code> classes;    // by step, as in the logger's tree
};

}  // namespace fsee
