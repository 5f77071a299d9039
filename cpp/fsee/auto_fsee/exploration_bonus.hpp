// AutoFSEE's exploration bonus: optimism in the face of uncertainty.
//
// The value of an action in a state becomes
//
//   Q + u * (V_max + R + u * R / (1 - discount) - Q),   with u = (n0 / (n0 + n))^4.
//
// n counts the visits to the least known table cell that the state and action use, and n0 grows
// with that table's noise (plan/bonus.hpp). V_max is the best state's value and R is the reward's
// range. So with probability u, the action leads somewhere better than any known state. The term in
// u^2 supposes that an untried action adds R to every later reward, which justifies a long detour
// past a small sure reward, and it fades after a few tries. The fitted planner has no V_max, so it
// adds u * 2R, and up to R for a feature's rare value while the reward is rare or unexplained.
//
// In exact plans, each reward also gets an upper confidence width for its cell's n visits:
//
//   sqrt(ln(steps) / 3) * sigma / sqrt(n + 1)  +  2 * deviation * min((n1 / (n + 1))^2, 2).
//
// sigma is the reward's noise about the model, and `deviation` is its spread over all steps. The
// second part brings the agent back to cells whose reward has never varied, in case it is rare,
// until each has had about n1 = 2 * sqrt(steps) / cells visits. The numbers are in constants.hpp.
#pragma once

#include "fsee/plan/bonus.hpp"

namespace fsee {

class ExplorationBonus final : public Bonus {
 public:
  // With `seeking` (the reward is rare or unexplained), rare state-action pairs also get a bonus.
  ExplorationBonus(const LearnedMdp& model, bool seeking, double discount);

  double unknown_value(double lowest, double highest) const override;
  double unknown_advantage() const override;
  double risk() const override { return -model().reward_range() / (1 - discount_); }
  double joint_uncertainty(const JointCounts& joint, int action, size_t state) const override;
  double pair_share(double pairs, double model_weight) const override;
  double pair_prior(double pairs, bool noisy) const override;
  std::vector<Factor> value_bonuses() const override;
  double standard_errors() const override;

 private:
  double extra_reward(double n) const override;
  // The budget of repeat visits for each of `pairs` state-action pairs; it grows as sqrt(steps).
  double affordable_visits(double pairs) const;

  bool seeking_;
  double discount_, joint_n0_;
  double danger_;  // about the chance that an episode ends within the discount's horizon
};

}  // namespace fsee
