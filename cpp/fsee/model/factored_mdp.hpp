// A factored MDP: small tables over the current state, shared between actions that behave alike.
#pragma once

#include <span>

#include "fsee/base/types.hpp"

namespace fsee {

// `values` has one row for each joint value of `scope`, which may be in any order.
struct Factor {
  Subset scope;
  std::vector<double> values;
};

// Next values are independent given the state and the action. A row of probabilities may sum to
// less than one: the rest is unknown, and leads to a state that is worth `unknown_value`.
class FactoredMdp {
 public:
  static constexpr int kNone = -1;

  FactoredMdp(std::vector<int> arities, int actions);

  void set_dynamics(int feature, std::span<const int> actions, Factor factor);
  void add_reward(std::span<const int> actions, Factor factor);
  void set_termination(std::span<const int> actions, Factor factor);

  // The features that can affect `roots`, the reward or termination, and the roots themselves.
  Subset ancestors(Subset roots = {}) const;

  const std::vector<int>& arities() const { return arities_; }
  int actions() const { return static_cast<int>(rewards_.size()); }
  const Factor& factor(int id) const { return factors_[id]; }
  int dynamics(int feature, int action) const { return dynamics_[feature][action]; }
  const std::vector<int>& rewards(int action) const { return rewards_[action]; }
  int termination(int action) const { return termination_[action]; }
  // Whether probability can leave the state space, by termination or into the unknown.
  bool leaks() const { return leaks_; }

  double unknown_value = 0;

 private:
  int add(std::span<const int> actions, Factor factor, int width);

  std::vector<int> arities_;
  std::vector<Factor> factors_;
  std::vector<std::vector<int>> dynamics_, rewards_;
  std::vector<int> termination_;
  bool leaks_ = false;
};

}  // namespace fsee
