// Finds an MDP's dynamic Bayesian network in a log, backwards from the reward and termination.
#pragma once

#include <map>
#include <tuple>

#include "fsee/network/conditional.hpp"
#include "fsee/network/reward.hpp"

namespace fsee {

struct Network {
  // A sum of terms suits a reward with many values. A reward with few is also searched as a table,
  // which finds rare rewards much sooner.
  RewardSum reward_sum;
  Conditional reward_table;
  bool reward_is_sum = true;
  Conditional termination;
  std::map<int, Conditional> dynamics;  // of every feature searched so far
  // The parents of whether each choice is allowed. Empty if no mask has forbidden any.
  std::vector<std::vector<Link>> masks;

  std::vector<Link> reward_parents() const;
  Subset mask_parents() const;
  // The parents of the reward, of termination and of the masks.
  Subset roots() const;
  // `roots` and their ancestors, each of which must have been searched.
  Subset ancestors(const Subset& roots) const;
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

// Updates a network from its log. It starts from the last result, and tests every parent again.
class NetworkSearch {
 public:
  // `work` is for the sweeps of one search; see `sweep_work`.
  NetworkSearch(const Log& log, Network& network, double work, int threads);

  // If above 0, every order up to this is swept regardless of `work`, and no higher order.
  int max_order = 0;
  // Divides the alpha of a parent that is not yet needed.
  double alpha_divisor = 1;
  // If set, a feature whose table runs out of rows falls back on clauses. That takes seconds.
  std::optional<std::uint64_t> clause_seed;
  // Features that may not be parents.
  Subset barred;

  // The budget for parents that are not yet needed.
  ErrorBudget new_feature_budget() const;

  // Whether the action alone nearly always predicts the reward.
  bool reward_is_rare() const { return reward_is_rare_; }

  // Searches the reward, termination, the masks and their ancestors. Returns the ancestors.
  Subset find_necessary();
  // Searches `roots` and their ancestors, and returns both.
  Subset find_ancestors(const Subset& roots);
  // Searches one feature at order 1 only, and does not follow its parents.
  void find_single_parents(int feature);

 private:
  SweepLimit limit(double work) const {
    return max_order > 0 ? SweepLimit{INFINITY, max_order} : SweepLimit{work};
  }
  // `self` is the feature whose next value is the outcome, or -1.
  ParentSearch parent_search(int classes, int self, double work) const;
  Conditional search_table(Outcome outcome, const std::vector<std::vector<Row>>& steps,
                           Conditional before, int self, double work) const;
  void find_reward();
  void find_masks();

  const Log& log_;
  Network& network_;
  double work_;
  int threads_;
  bool reward_is_rare_;
  std::vector<std::vector<Row>> all_steps_, continuing_steps_;
  Subset needed_;  // the features needed so far
};

}  // namespace fsee
