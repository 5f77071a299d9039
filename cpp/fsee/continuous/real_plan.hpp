// A plan for real-valued states: on a grid if the features are few, and else with smooth values.
#pragma once

#include <memory>

#include "fsee/continuous/structure.hpp"
#include "fsee/plan/planner.hpp"

namespace fsee {

// Exploring adds a bonus for seldom seen feature values until a reward is found, and after that
// briefly if the reward has few values.
class RealPlan {
 public:
  // Plans on the features of `structure.explored`, or as many as fit, nearest to the reward first.
  static std::unique_ptr<RealPlan> of(const AgentLog& log, const RealStructure& structure,
                                      double discount);
  virtual ~RealPlan() = default;

  virtual Planner::Kind kind() const = 0;
  const Subset& features() const { return features_; }
  // Each action's value. `age`, the steps since planning, limits how long the plan explores.
  std::vector<double> action_values(std::span<const double> state, bool explore,
                                    size_t age = 0) const {
    return values_at(state, explore && age < exploring_steps_ ? novel_ : plain_);
  }

 protected:
  RealPlan(const AgentLog& log, const RealStructure& structure, Subset features);

  Subset features_;
  size_t actions_, exploring_steps_;
  // The parameters of the action values: without the exploration bonus, and with it.
  std::vector<double> plain_, novel_;

 private:
  virtual std::vector<double> values_at(std::span<const double> state,
                                        std::span<const double> parameters) const = 0;
};

}  // namespace fsee
