// Finds dead ends: states that no action leaves and that always pay the same, in an episode that
// goes on, as after a crash.
//
// A crash changes many features at once, and each feature's table would have to find the cause from
// few steps. So the coded log marks a step into a dead end as a termination, which is one outcome.
// Subtracting the dead end's reward from every step's keeps the optimal policy unchanged.
#pragma once

#include "fsee/base/indexing.hpp"
#include "fsee/data/agent_log.hpp"

namespace fsee {

struct DeadEnds {
  // A set of states, as (feature, value) pairs that must all hold.
  using Condition = std::vector<std::pair<int, double>>;

  // Drops the dead ends that the log refutes, and adds joint values of the `movable` features that
  // no action changed. Each must have been entered from three other states, or the features' tables
  // describe it more simply. All must have one reward, which is not the best of several seen.
  DeadEnds updated(const AgentLog& log, const Subset& movable, double discount) const;

  // The features that any dead-end condition reads.
  Subset features() const;
  // Whether the log agrees: no step left a dead end, or earned other than `reward` in one.
  bool hold(const AgentLog& log) const;
  // Whether a step leads into a dead end from outside.
  bool are_entered(const AgentLog& log, size_t step) const;
  // A step's reward minus a dead end's; a true termination also forgoes `later_rewards`.
  double relative_reward(const AgentLog& log, size_t step) const {
    return log.total_rewards()[step] - reward - (log.endings()[step] == 1 ? later_rewards : 0);
  }

  bool operator==(const DeadEnds&) const = default;

  std::vector<Condition> conditions;
  double reward = 0;         // the reward of each step in a dead end
  double later_rewards = 0;  // reward * discount / (1 - discount)
};

}  // namespace fsee
