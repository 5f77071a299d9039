// The one-step value of an action, when the next state's value is a weighted sum of monomials.
#pragma once

#include "fsee/base/random.hpp"
#include "fsee/plan/value_basis.hpp"

namespace fsee {

// Two actions differ in the tables of few features, and the expected next value is linear in each
// feature's chances. So a change of action recomputes only those features' monomials.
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
  // A monomial's value in the current state.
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
  std::vector<std::vector<int>> children_, readers_;  // the features, and rewards, reading a column

  std::span<const double> weights_;
  std::vector<Code> state_;
  int action_ = 0, parts_on_ = 0;
  std::vector<int> tables_;             // each feature's factor id under the current action
  std::vector<const double*> chances_;  // each feature's next-value distribution
  std::vector<double> levels_;          // each feature's expected next code over its arity
  std::vector<double> rewards_;         // each reward factor's value in the current state
  double expected_value_ = 0;
};

}  // namespace fsee
