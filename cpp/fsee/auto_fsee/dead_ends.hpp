// Finds dead ends: states that no action leaves and that always pay the same, in an episode that
// goes on, as after a crash.
//
// A crash changes many features at once, and each table would have to find its cause alone, from
// few steps. So the coded log marks a step into a dead end as a termination, which is one outcome.
// Values are kept by taking the dead end's reward off every step's.
#pragma once

#include "fsee/base/indexing.hpp"
#include "fsee/data/agent_log.hpp"

namespace fsee {

struct DeadEnds {
  // The states in which each listed feature has the value beside it.
  using Condition = std::vector<std::pair<int, double>>;

  // Drops the dead ends that the log has refuted, and adds those that it shows: joint values of the
  // `movable` features that were kept under every action. One must have been entered from at least
  // three others, or the features' own tables describe it more simply. All must pay the same.
  DeadEnds updated(const AgentLog& log, const Subset& movable, double discount) const;

  // The features that any condition reads.
  Subset features() const;
  // Whether no step has left a dead end, or been paid otherwise in one.
  bool hold(const AgentLog& log) const;
  // Whether a step leads into a dead end from outside.
  bool are_entered(const AgentLog& log, size_t step) const;
  // A step's reward, beside what a dead end would pay.
  double relative_reward(const AgentLog& log, size_t step) const {
    return log.total_rewards()[step] - reward - (log.endings()[step] == 1 ? later_rewards : 0);
  }

  bool operator==(const DeadEnds&) const = default;

  std::vector<Condition> conditions;
  double reward = 0;         // for each step in a dead end
  double later_rewards = 0;  // the discounted sum of `reward` over all the steps after one
};

}  // namespace fsee
