// The structure of a decision problem, searched backwards from the reward and termination.
#pragma once

#include <functional>
#include <map>
#include <tuple>

#include "fsee/search/conditional.hpp"
#include "fsee/search/reward.hpp"

namespace fsee {

struct Network {
  // A sum of terms suits a reward with many values. One with few is also searched like a feature,
  // which finds rare rewards much sooner.
  RewardSum reward_sum;
  Conditional reward_table;
  bool reward_is_sum = true;
  Conditional termination;
  std::map<int, Conditional> dynamics;  // of every feature searched so far

  std::vector<Link> reward_parents() const;
  // `roots` and all that they depend on. Each must have been searched.
  Subset ancestors(Subset roots) const;
  Subset necessary() const;

  // Throws unless the network could have come from a log of this shape.
  void validate(const Log& log) const;

  // What only the next search reads: the terms and the (actions, parents) of the reward's form that
  // is not in use, then the `Conditional::Scratch` of the reward's table, termination and dynamics.
  using Scratch =
      std::tuple<std::vector<Subset>, std::vector<std::pair<Subset, Subset>>, Conditional::Scratch,
                 Conditional::Scratch, std::vector<std::pair<int, Conditional::Scratch>>>;
  Scratch scratch() const;
  // Column numbers are left to `validate`, which every search and every model calls.
  Network with_scratch(const Scratch& scratch) const;
};

// Searches one log again, starting from the last result, so that every parent faces the new data.
class NetworkSearch {
 public:
  // `work` is for the sweeps of one search; see `sweep_work`.
  NetworkSearch(const Log& log, Network& network, double work, int threads);

  // How many times stronger than usual the evidence for a new feature must be.
  double suspicion = 1;

  // Called on each feature's dynamics as they are found, before its parents are followed.
  std::function<void(int feature, Conditional&)> review;

  // Searches the reward, termination and their ancestors, and returns those.
  Subset find_necessary();
  // Searches `roots` and their ancestors, and returns those.
  Subset find_ancestors(const Subset& roots);
  // Searches one feature, for single parents only.
  void glance_at(int feature);

 private:
  Conditional search(Outcome outcome, const std::vector<std::vector<Row>>& steps,
                     const Conditional& before, int self, double work) const;
  void find_reward();

  const Log& log_;
  Network& network_;
  double work_;
  int threads_;
  std::vector<std::vector<Row>> all_steps_, continuing_steps_;
  Subset known_;  // the features needed so far
};

}  // namespace fsee
