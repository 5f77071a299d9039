// Logs of decisions that are written step by step, for the tests of offline planning.
#pragma once

#include "fsee/base/indexing.hpp"
#include "fsee/data/log.hpp"
#include "fsee/data/observations.hpp"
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
    return {following, actions, endings, rewards, propensities, choices};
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
  Column rewards, propensities;
  Columns states, next_states;  // by step
};

}  // namespace fsee
