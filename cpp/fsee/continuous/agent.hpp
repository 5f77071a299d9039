// AutoFSEE where states are real numbers: when it searches and plans, and how it acts.
#pragma once

#include <optional>

#include "fsee/continuous/grid_plan.hpp"
#include "fsee/data/masks.hpp"

namespace fsee {

// The model and plan depend only on the log as it was at the last search. An interrupted call
// leaves the agent usable.
class ContinuousAgent {
 public:
  // The log must outlive this. With `select` off, every feature is kept.
  ContinuousAgent(const RealLog& log, bool select, double discount, std::uint64_t seed);

  // Call after each step joins the log. Returns whether it ran a structure search.
  bool learn();
  void search();

  // Each action's value; minus infinity if the mask forbids it. An empty mask means the predicted
  // one. When the agent wants a random action, all the allowed actions get the same value.
  std::vector<double> action_values(std::span<const double> state, bool explore,
                                    Mask mask = {}) const;

  // The features that the agent plans on.
  Subset features() const { return plan_ ? plan_->features() : Subset{}; }
  bool is_coarse() const { return plan_ && plan_->is_coarse(); }
  Graph graph() const { return structure_ ? structure_->graph : Graph{}; }
  size_t searched_at() const { return searched_at_; }

 private:
  const RealLog& log_;
  bool select_;
  double discount_;
  std::uint64_t seed_;
  std::optional<RealStructure> structure_;
  std::optional<GridPlan> plan_;
  size_t searched_at_ = 0;
};

}  // namespace fsee
