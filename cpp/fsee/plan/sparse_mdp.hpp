// Value iteration on an MDP stored as adjacency lists.
#pragma once

#include <optional>

#include "fsee/base/types.hpp"

namespace fsee {

// Built state by state: `add_edge`s and `end_choice` for each action (choice), then `end_state`.
class SparseMdp {
 public:
  // Adds a successor to the action being built. `weight` is its probability times the discount.
  void add_edge(Row to, double weight);
  void end_choice(double reward, double uncertainty = 0);
  // Bars the action just added: it still gets a value, but its state never takes it.
  void forbid_last_choice() { choices_.back().allowed = false; }
  void end_state() { ends_.push_back(choices_.size()); }

  // Adds a bonus to the reward of each state-action pair, in the order added.
  void add_to_rewards(const std::vector<double>& bonuses);

  // Value iteration by Gauss-Seidel sweeps in alternate directions, until no value changes by more
  // than `tolerance`. If `unknown_value` is set, an action leads to a state of that value with its
  // uncertainty as the probability; see `bonus_for`. A state with no action keeps its value.
  void iterate(std::vector<double>& values, std::optional<double> unknown_value, size_t sweeps,
               double tolerance, double risk = 0) const;
  // The Q value of every state-action pair, in the order added, with no bonus for uncertainty.
  std::vector<double> choice_values(const std::vector<double>& values) const;

 private:
  struct Choice {
    double reward, uncertainty;
    double stay;  // the weight of the self-loop, which is not among the edges
    size_t end;   // one past the index of its last edge
    bool allowed = true;
  };
  struct Edge {
    Row to;
    double weight;
  };

  double value_of_leaving(size_t choice, const std::vector<double>& values) const;

  std::vector<size_t> ends_{0};  // state s has the choices from ends_[s] up to ends_[s + 1]
  std::vector<Choice> choices_;
  std::vector<Edge> edges_;
  double stay_ = 0;  // the self-loop weight of the choice being built
};

}  // namespace fsee
