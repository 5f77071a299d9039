// Finds the reward as a sparse sum of small tables, from each step's total reward alone.
#pragma once

#include "fsee/count/sweep.hpp"
#include "fsee/data/log.hpp"

namespace fsee {

struct RewardSum {
  std::vector<Subset> terms;  // each a set of the log's columns; none contains another
  std::vector<Link> parents;  // each tested by leaving it out of every term
  bool exact = false;         // whether the terms fit the reward with no error
};

// Searches from the terms `start` for a better extended BIC. `limit` is as for `propose_terms`. If
// the reward is `rare`, a new parent must rest on more rows. No term holds a `barred` feature.
RewardSum find_reward_sum(const Log& log, const std::vector<Subset>& start, bool rare,
                          SweepLimit limit, int threads, const Subset& barred = {});

}  // namespace fsee
