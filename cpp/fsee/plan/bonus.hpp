// How uncertainty about a learned model changes an action's value. The online agent adds a bonus
// (auto_fsee/exploration_bonus.hpp), and an offline policy takes a penalty (offline/penalty.hpp).
#pragma once

#include "fsee/count/joint_counts.hpp"
#include "fsee/model/learned_mdp.hpp"

namespace fsee {

// The uncertainty of a cell with n visits: u = (n0 / (n0 + n))^4. It never reaches 0, so with
// nothing else to gain the least visited cell still stands out.
inline double uncertainty_after(double n, double n0) {
  const double share = n0 / (n0 + n);
  return share * share * share * share;
}

// With chance u, an action worth q leads instead to an unknown state that is worth
// `unknown_value - u * risk`. Returns the change in the action's value. A negative risk is a hope.
inline double bonus_for(double u, double q, double unknown_value, double risk) {
  return u * (unknown_value - u * risk - q);
}

// A state and an action are as uncertain as the least known cell that they use. Each table has
//   n0 = kNoiselessVisits + kVisitsPerError * its error rate * ln(steps + 1),
// since one visit settles a deterministic cell, while a noisy one needs slowly ever more.
class Bonus {
 public:
  // Fixes each table's prior count n0. The model must outlive this, and may go on learning.
  explicit Bonus(const LearnedMdp& model);
  virtual ~Bonus() = default;

  // The value of the unknown state, given the lowest and the highest state value with no bonus.
  virtual double unknown_value(double lowest, double highest) const = 0;
  // The unknown state's value minus an ordinary state's, for planners with no table of values.
  virtual double unknown_advantage() const = 0;
  virtual double risk() const = 0;
  // The uncertainty from a whole state-action pair's visits. It applies if above the tables'.
  virtual double joint_uncertainty(const JointCounts& joint, int action, size_t state) const = 0;
  // The share of a state-action pair's uncertainty that its own visits set, given how many `pairs`
  // were seen and the model's weight against their counts. The tables' visits set the rest.
  virtual double pair_share(double /*pairs*/, double /*model_weight*/) const { return 0; }
  // The prior count n0 of each of so many `pairs`. `noisy` says that steps' results vary.
  virtual double pair_prior(double /*pairs*/, bool /*noisy*/) const { return 0; }
  // What is added to the reward for each value of some features, for a planner that cannot plan
  // towards an uncertain cell.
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
  // The number of cells in all the reward's tables.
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
