// The reward as a sparse sum of small terms, found from its total alone.
#pragma once

#include "fsee/data/log.hpp"
#include "fsee/search/parents.hpp"

namespace fsee {

struct RewardSum {
  std::vector<Subset> terms;  // columns of the log's table; none lies within another
  std::vector<Link> parents;  // each tested by leaving it out of every term
  bool exact = false;         // the terms leave no error
};

// Whether the action alone nearly always tells the reward.
bool reward_is_rare(const Log& log);

// Improves on `start` by the extended BIC. `work` limits each sweep for a term past order 2.
RewardSum find_reward_sum(const Log& log, const std::vector<Subset>& start, double work,
                          int threads);

}  // namespace fsee
