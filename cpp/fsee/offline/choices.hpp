// Recodes logged actions as choices (discrete actions, or bins of a continuous one), for planning.
#pragma once

#include "fsee/fitted_q/features.hpp"
#include "fsee/logger/situation.hpp"

namespace fsee {

// A sample with continuous actions binned, and what each state allows. Refers to `logger`.
struct LoggedChoices {
  LoggedChoices(const Observations& seen, const Logger& logger);

  Situation situation;
  RuleFeatures rule;
  Trajectories steps;           // with each continuous action replaced by its bin
  std::vector<Observed> parts;  // each component of the action, by action or bin
  std::vector<Code> usual;      // by state, the logging policy's likeliest action or bin
  std::vector<Code> classes;    // each step's class in the logging policy's tree
};

}  // namespace fsee
