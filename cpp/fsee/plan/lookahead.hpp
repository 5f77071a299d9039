// The one-step value of an action, when state values are a weighted sum of products of indicators.
#pragma once

#include "fsee/base/random.hpp"
#include "fsee/plan/value_basis.hpp"

namespace fsee {

// Computes reward + discount * E[next value] for one state and a changing action. Two actions
// differ in few features' tables, so only the basis functions of those features are recomputed.
class Lookahead {
 public:
  // The model and the basis must outlive this.
  Lookahead(LearnedMdp& model, const std::vector<Monomial>& basis, double discount);

  // Keeps a view of `weights`, and resets the action, or each of its parts, to 0.
  void start(std::span<const Code> state, std::span<const double> weights);
  void set_action(int action);
  void set_part(size_t part, Code value);

  // The observed features and then the action's parts, as in the log.
  std::span<const Code> state() const { return state_; }
  double reward() const;
  // The discount times the chance that the episode goes on.
  double future_weight() const { return discount_ * (1 - termination()); }
  double value() const { return reward() + future_weight() * expected_value_; }
  double present(const Monomial& monomial) const;
  // The expectation of a monomial in the next state.
  double expected(const Monomial& monomial) const;
  // Draws the next state into `state`. Returns false if the episode ended instead.
  bool draw(Random& random, std::span<Code> state) const;

 private:
  double termination() const { return mdp_.termination_chance(state_, action_); }
  double chance(Indicator indicator) const {
    return indicator.value == Indicator::kLevel ? levels_[indicator.feature]
                                                : chances_[indicator.feature][indicator.value];
  }
  void read_chances(int feature);
  void refresh(int feature);
  void write(int column, Code value);

  const Log& log_;
  const FactoredMdp& mdp_;
  const std::vector<Monomial>& basis_;
  double discount_;
  Subset features_, acted_on_;  // the observed features, and those that the action moves
  std::vector<std::vector<int>> monomials_of_;        // the monomials that read each feature
  std::vector<std::vector<int>> children_, readers_;  // by column: features, rewards reading it

  std::span<const double> weights_;
  std::vector<Code> state_;
  int action_ = 0, parts_on_ = 0;
  std::vector<int> tables_;             // each feature's factor id under the current action
  std::vector<const double*> chances_;  // each feature's next-value distribution
  std::vector<double> levels_;          // each feature's expected next code / arity
  std::vector<double> rewards_;         // each reward factor's value in the current state
  double expected_value_ = 0;
};

}  // namespace fsee
