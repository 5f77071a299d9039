// Value iteration on an MDP stored as adjacency lists.
#pragma once

#include <optional>

#include "fsee/base/types.hpp"

namespace fsee {

// Build it in order: a choice's edges, then the choice, and after all its choices the state.
class SparseMdp {
 public:
  // `weight` is a chance times the discount.
  void add_edge(Row to, double weight);
  void end_choice(double reward, double uncertainty = 0);
  // The choice still gets a value, but its state never takes it.
  void forbid_last_choice() { choices_.back().allowed = false; }
  void end_state() { ends_.push_back(choices_.size()); }

  // Gauss-Seidel sweeps, each in the direction opposite to the last, until no value changes by more
  // than `tolerance`. With `unknown_value`, each choice leads there with the chance of its
  // uncertainty. A state with no choice keeps its value.
  void iterate(std::vector<double>& values, std::optional<double> unknown_value, size_t sweeps,
               double tolerance) const;
  // The value of every choice in order, with no bonus for uncertainty.
  std::vector<double> choice_values(const std::vector<double>& values) const;

 private:
  struct Choice {
    double reward, uncertainty;
    double stay;  // the weight of the self-loop, which is not among the edges
    size_t end;   // of its edges
    bool allowed = true;
  };
  struct Edge {
    Row to;
    double weight;
  };

  double value_of_leaving(size_t choice, const std::vector<double>& values) const;

  std::vector<size_t> ends_{0};  // of each state's choices, after a 0
  std::vector<Choice> choices_;
  std::vector<Edge> edges_;
  double stay_ = 0;  // of the choice being built
};

}  // namespace fsee
