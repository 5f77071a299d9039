// Logs of decisions that are written step by step, for the tests of offline planning.
#pragma once

#include "fsee/base/indexing.hpp"
#include "fsee/data/log.hpp"
#include "fsee/data/observations.hpp"
#include "fsee/fitted_q/menu.hpp"
#include "sum_problems.hpp"

namespace fsee {

struct DecisionLog {
  explicit DecisionLog(int choices = 2) : choices(choices) {}

  // Continues the last step's episode, unless `first`.
  void add(bool first, Column state, int action, double reward, Column next, Code ending = 0) {
    if (!first) following.back() = std::ssize(following);
    following.push_back(-1);
    states.push_back(std::move(state)), next_states.push_back(std::move(next));
    actions.push_back(static_cast<Code>(action));
    rewards.push_back(reward), endings.push_back(ending);
  }

  LoggedSteps steps() const {
    return {following, actions, endings, rewards, propensities, choices, {}, times};
  }
  Trajectories trajectories() const { return {steps(), actions.size(), 1}; }

  // The action is one part with no order, and so are the features in `labels`.
  Observations observations(const Subset& labels = {}) const {
    const Observed part{column_of(choices, [](size_t action) { return action; }), true};
    Observations seen(trajectories(), static_cast<int>(states[0].size()), {part});
    const Trajectories& sample = seen.trajectories();
    for (int f = 0; f < seen.features(); ++f) {
      const auto value = [&](size_t point) {
        return (point < sample.steps() ? states : next_states)[sample.source[point]][f];
      };
      seen.add(f, {column_of(sample.points(), value), contains(labels, f)});
    }
    return seen;
  }

  int choices;
  std::vector<std::int64_t> following;
  std::vector<Code> actions, endings;
  Column rewards, propensities, times;
  Columns states, next_states;  // by step
};

inline Menu full_menu(size_t choices, size_t points) {
  Menu menu{choices};
  for (size_t i = 0; i < points * choices; ++i)
    menu.actions.push_back(static_cast<Code>(i % choices));
  return menu;
}

// Of 41 doses, it gives 0 at 15% of the steps, and otherwise 10 + 20 x, to within `band(x)`.
inline DecisionLog dose_log(double (*band)(double)) {
  DecisionLog log(41);
  Random random(1);
  for (int step = 0; step < 1500; ++step) {
    const double x = random.uniform();
    const double dose = 10 + 20 * x + band(x) * (2 * random.uniform() - 1);
    log.add(true, {x}, random.uniform() < 0.15 ? 0 : std::lround(dose), 0, {});
  }
  return log;
}

// Each step is an episode of its own, so there are no other points.
inline Trajectories lone_steps(const std::vector<Code>& actions, int choices) {
  DecisionLog log(choices);
  for (const Code action : actions) log.add(true, {}, action, 0, {});
  return log.trajectories();
}

}  // namespace fsee
