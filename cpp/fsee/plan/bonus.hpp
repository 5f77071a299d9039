// How uncertainty about a learned model changes an action's value. The online agent adds a bonus
// (auto_fsee/exploration_bonus.hpp), and an offline policy takes a penalty (offline/penalty.hpp).
#pragma once

#include "fsee/count/joint_counts.hpp"
#include "fsee/model/learned_mdp.hpp"

namespace fsee {

// The uncertainty of a table cell with n visits and prior count n0: (n0 / (n0 + n))^4. It never
// reaches 0, so with nothing else to gain the least visited cell still stands out.
inline double uncertainty_after(double n, double n0) {
  const double share = n0 / (n0 + n);
  return share * share * share * share;
}

// The change in an action's value q if, with probability u, it leads instead to an unknown state
// worth `unknown_value - u * risk`. A negative `risk` adds optimism.
inline double bonus_for(double u, double q, double unknown_value, double risk) {
  return u * (unknown_value - u * risk - q);
}

// An exploration bonus or pessimistic penalty, set by the least known table cell that a state and
// action use. A table's prior count n0 grows with its error rate, and with ln(steps + 1): one visit
// settles a deterministic cell, while a noisy one needs slowly ever more.
class Bonus {
 public:
  // Fixes each table's prior count n0. The model must outlive this, and may go on learning.
  explicit Bonus(const LearnedMdp& model);
  virtual ~Bonus() = default;

  // The value of the state that uncertain actions lead to, given the range of values with no bonus.
  virtual double unknown_value(double lowest, double highest) const = 0;
  // How much more than usual the state after an uncertain action is worth, in one-step bonuses.
  virtual double unknown_advantage() const = 0;
  virtual double risk() const = 0;
  // The uncertainty from visits to a whole state-action pair; used if above the table cells' own.
  virtual double joint_uncertainty(const JointCounts& joint, int action, size_t state) const = 0;
  // The weight of a state-action pair's own visits, against its table cells' visits, in its
  // uncertainty. `pairs` is the number seen, and `model_weight` the model's worth in visits.
  virtual double pair_share(double /*pairs*/, double /*model_weight*/) const { return 0; }
  // A state-action pair's prior count, given the number of `pairs` and whether steps are `noisy`.
  virtual double pair_prior(double /*pairs*/, bool /*noisy*/) const { return 0; }
  // Reward bonuses for the values of single features, as a table for each feature. They serve the
  // fitted planner, which cannot plan towards an uncertain cell.
  virtual std::vector<Factor> value_bonuses() const { return {}; }
  // z, the standard errors in a reward's confidence width. It is negative for a penalty.
  virtual double standard_errors() const = 0;

  // Each action's uncertainty in `state`: that of the least known table cell that it uses.
  std::vector<double> uncertainty(std::span<const Code> state) const;
  // Adds to each action's value a bonus for the next step alone, from its uncertainty in `u`.
  void add_myopic(std::span<const double> u, std::span<double> values) const;
  // The uncertainty for every joint value of the model's features, by action and then state.
  std::vector<double> uncertainty() const;

  // What is added to each reward, by action and then state: z standard errors of the model's reward
  // or of the state-action pair's mean reward, whichever is wider. The mean over the log is
  // subtracted, or the widths would reward dragging an episode out, or ending it.
  std::vector<double> confidence_widths(const JointCounts& joint, double model_weight) const;

 protected:
  const LearnedMdp& model() const { return model_; }
  double reward_cells() const { return reward_cells_; }

 private:
  struct Source {
    Support support;
    double n0;
  };

  // The bonus for a reward cell with n visits, on top of its confidence width.
  virtual double extra_reward(double /*n*/) const { return 0; }

  const LearnedMdp& model_;
  std::vector<Source> sources_;
  std::vector<Support> reward_supports_;
  double reward_cells_ = 0;
};

}  // namespace fsee
