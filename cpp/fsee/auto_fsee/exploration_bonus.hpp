// AutoFSEE's exploration bonus: optimism in the face of uncertainty.
//
// The value of an action in a state becomes
//
//   Q + u * (V_max + R + u * R / (1 - discount) - Q),   with u = (n0 / (n0 + n))^4.
//
// n is the visits to the least known cell that the pair uses, and n0 grows with that table's noise
// (see plan/bonus.hpp). V_max is the best state's value and R is the range of the reward. So with
// chance u, the action is taken to lead somewhere better than any known state. An untried cell may
// even pay R more for ever, which outbids a long walk past a small sure reward. That hope falls as
// u squared, so it ends with the first few tries. Fitted values, with no best state, add u * 2R,
// and while seeking a reward, up to R for a feature's rare value.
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
  // While `seeking` a reward, seldom visited whole states get a bonus.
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
  // The repeat visits that the steps so far can spare for each of so many state-action pairs.
  double affordable_visits(double pairs) const;

  bool seeking_;
  double discount_, joint_n0_;
  double danger_;  // about the chance that an episode ends within the discount's horizon
};

}  // namespace fsee
