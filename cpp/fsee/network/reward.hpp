// Finds the reward as a sparse sum of small tables, from each step's total reward alone.
#pragma once

#include "fsee/count/sweep.hpp"
#include "fsee/data/log.hpp"

namespace fsee {

struct RewardSum {
  std::vector<Subset> terms;  // columns of the log's table; none lies within another
  std::vector<Link> parents;  // each tested by leaving it out of every term
  bool exact = false;         // the terms leave no error
};

// Improves on `start` by the extended BIC. `limit` is as for `propose_terms`.
// If the reward is `rare`, a new parent must rest on more rows. No term holds a `barred` feature.
RewardSum find_reward_sum(const Log& log, const std::vector<Subset>& start, bool rare,
                          SweepLimit limit, int threads, const Subset& barred = {});

}  // namespace fsee
