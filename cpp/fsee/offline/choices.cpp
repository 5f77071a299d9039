#include "fsee/offline/choices.hpp"

#include <cmath>

namespace fsee {

LoggedChoices::LoggedChoices(const Observations& seen, const Logger& logger)
    : situation(logger, values_of(seen, logger.inputs()), seen.trajectories().points()),
      rule{logger.features.splines, logger.rule()},
      steps(seen.trajectories()),
      parts(seen.action_parts()) {
  require(static_cast<size_t>(steps.choices) == logger.actions, "the logger is of another log");
  for (size_t i = 0; i < steps.points(); ++i)
    usual.push_back(situation.choice_of(i, situation.likeliest(i)));
  for (size_t i = 0; i < steps.steps(); ++i) {
    classes.push_back(class_of(logger, situation.usual(i), steps.actions[i]));
    steps.actions[i] = situation.choice_of(i, steps.actions[i]);
  }
  if (logger.amounts.empty()) return;
  steps.choices = static_cast<int>(logger.choices()), steps.pooled = true;
  parts = {{logger.amounts.means}};
  parts[0].values.resize(logger.choices(), NAN);
}

}  // namespace fsee
