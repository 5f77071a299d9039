// The penalty that keeps a log's policy away from what the log did not try.
//
// The value of an action in a state becomes
//
//   Q + u * (V_min - R - u * R / (1 - discount) - Q),
//
// where u is its uncertainty (see plan/bonus.hpp), V_min is the worst state's value and R is the
// range of the reward. Even the worst state may owe its value to an untried action. So full
// uncertainty risks the lowest reward for good, while slight uncertainty risks little of that.
// In exact plans, each reward also loses one standard error.
#pragma once

#include "fsee/plan/bonus.hpp"

namespace fsee {

class UncertaintyPenalty final : public Bonus {
 public:
  UncertaintyPenalty(const LearnedMdp& model, double discount)
      : Bonus(model), discount_(discount) {}

  double unknown_value(double lowest, double highest) const override;
  double unknown_advantage() const override;
  double risk() const override;
  double joint_uncertainty(const JointCounts& joint, int action, size_t state) const override;

 private:
  double standard_errors() const override;

  double discount_;
};

}  // namespace fsee
