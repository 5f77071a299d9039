// Finds an MDP's dynamic Bayesian network in a log, backwards from the reward and termination.
#pragma once

#include <map>
#include <tuple>

#include "fsee/network/conditional.hpp"
#include "fsee/network/reward.hpp"

namespace fsee {

struct Network {
  // The reward's two models. A sum of small tables suits a reward with many values. One with few is
  // also searched as a single conditional probability table, which finds rare rewards much sooner.
  RewardSum reward_sum;
  Conditional reward_table;
  bool reward_is_sum = true;
  Conditional termination;
  std::map<int, Conditional> dynamics;  // the parents of every feature searched so far
  // For each entry of the action mask, the features it depends on. Empty if nothing was forbidden.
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

  // Clears the parents of any table that is over its size limit now that features have more values.
  void forget_oversized(const Log& log);

  // Warm-start state for the next search: the terms of the reward's sum or the (actions, parents)
  // of its table, whichever is unused, then the `Scratch` of reward, termination and each feature.
  using Scratch =
      std::tuple<std::vector<Subset>, std::vector<std::pair<Subset, Subset>>, Conditional::Scratch,
                 Conditional::Scratch, std::vector<std::pair<int, Conditional::Scratch>>>;
  Scratch scratch() const;
  // A copy with `scratch` restored. Searches and models check its columns later, by `validate`.
  Network with_scratch(const Scratch& scratch) const;
};

// Updates a network from its log. It starts from the last result, and tests every parent again.
class NetworkSearch {
 public:
  // `work` is one search's budget for scanning sets of candidate parents; see `sweep_work`.
  NetworkSearch(const Log& log, Network& network, double work, int threads);

  // If above 0, interactions of up to this order are searched regardless of `work`, and no higher.
  int max_order = 0;
  // Divides the significance level for a parent that is not yet in the model.
  double alpha_divisor = 1;
  // If set, Tsetlin clauses seek a feature's parents when its table lacks rows. That takes seconds.
  std::optional<std::uint64_t> clause_seed;
  // Features that may not be parents.
  Subset barred;

  // The false-positive budget for parents that are not yet in the model.
  ErrorBudget new_feature_budget() const;

  // Whether the action alone nearly always predicts the reward.
  bool reward_is_rare() const { return reward_is_rare_; }

  // Finds the parents of the reward, termination, masks and their ancestors. Returns the ancestors.
  Subset find_necessary();
  // Finds the parents of `roots` and of all their ancestors. Returns the roots and ancestors.
  Subset find_ancestors(const Subset& roots);
  // Searches for one feature's parents, with no interactions, and does not go on to their parents.
  void find_single_parents(int feature);

 private:
  SweepLimit limit(double work) const {
    return max_order > 0 ? SweepLimit{INFINITY, max_order} : SweepLimit{work};
  }
  // The settings of a search for an outcome's parents. `self` is the predicted feature, or -1.
  ParentSearch parent_search(int classes, int self, double work) const;
  Conditional search_table(Outcome outcome, const std::vector<std::vector<Row>>& steps,
                           Conditional before, int self, double work) const;
  void find_termination();
  void find_reward();
  void find_masks();

  const Log& log_;
  Network& network_;
  double work_;
  int threads_;
  bool reward_is_rare_;
  std::vector<std::vector<Row>> all_steps_, continuing_steps_;
  Subset needed_;  // the roots and ancestors that this search has reached so far
};

}  // namespace fsee
