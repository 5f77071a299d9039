#include "fsee/offline/penalty.hpp"

#include "fsee/offline/constants.hpp"
#include "fsee/plan/constants.hpp"

namespace fsee {

double UncertaintyPenalty::unknown_value(double lowest, double /*highest*/) const {
  return lowest - model().reward_range();
}

double UncertaintyPenalty::unknown_advantage() const {
  return -offline::kUnknownDisadvantage * model().reward_range();
}

double UncertaintyPenalty::risk() const { return model().reward_range() / (1 - discount_); }

double UncertaintyPenalty::standard_errors() const { return -offline::kStandardErrors; }

// In a state that was seldom met, the tables are trusted. But if it was met often and an action was
// never taken, whoever made the log may have known better.
double UncertaintyPenalty::joint_uncertainty(const JointCounts& joint, int action,
                                             size_t state) const {
  const int actions = model().log().actions();
  const double visits = joint.visits(state);
  const double often = std::min(1.0, visits / actions / offline::kVisitsToShowAvoidance);
  return uncertainty_after(joint.visits(action, state), kNoiselessVisits) * std::pow(often, 4);
}

}  // namespace fsee
