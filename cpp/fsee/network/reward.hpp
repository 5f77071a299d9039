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

// What a sum is fitted to: rewards, rare rewards (a new parent needs more rows), or 0/1 outcomes.
enum class Targets : std::uint8_t { kRewards, kRareRewards, kFlags };

// A stepwise search from `start` for the sum with the best extended BIC. `rewards` has a target for
// each step. `limit` bounds the search for interactions. No term holds a `barred` feature.
RewardSum find_reward_sum(const Log& log, std::span<const double> rewards,
                          const std::vector<Subset>& start, Targets kind, SweepLimit limit,
                          int threads, const Subset& barred = {});

}  // namespace fsee
