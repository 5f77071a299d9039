// The penalty that keeps a log's policy away from what the log did not try.
//
// The value of an action in a state becomes
//
//   Q + u * (V_min - R - u * R / (1 - discount) - Q),
//
// where u is the pair's uncertainty (plan/bonus.hpp), V_min is the worst state's value and R is the
// reward's range. Even the worst state may owe its value to an untried action, so the last term
// charges up to R at every later step. It is quadratic in u, so slight uncertainty costs little. In
// exact plans, each reward also loses one standard error.
#pragma once

#include <cmath>

#include "fsee/offline/constants.hpp"
#include "fsee/plan/bonus.hpp"
#include "fsee/plan/constants.hpp"

namespace fsee {

class UncertaintyPenalty final : public Bonus {
 public:
  UncertaintyPenalty(const LearnedMdp& model, double discount)
      : Bonus(model), discount_(discount) {}

  double unknown_value(double lowest, double /*highest*/) const override {
    return lowest - model().reward_range();
  }
  double unknown_advantage() const override {
    return -offline::kUnknownDisadvantage * model().reward_range();
  }
  double risk() const override { return model().reward_range() / (1 - discount_); }
  // High only for an action seldom taken in an often visited state, which the logging policy may
  // have had reason to avoid. In a seldom visited state, the factored model is trusted.
  double joint_uncertainty(const JointCounts& joint, int action, size_t state) const override {
    const int actions = model().log().actions();
    const double visits = joint.visits(state);
    const double often = std::min(1.0, visits / actions / offline::kVisitsToShowAvoidance);
    return uncertainty_after(joint.visits(action, state), kNoiselessVisits) * std::pow(often, 4);
  }

 private:
  double standard_errors() const override { return -offline::kStandardErrors; }

  double discount_;
};

}  // namespace fsee
