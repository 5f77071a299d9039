#include "fsee/plan/planner.hpp"

#include "fsee/plan/constants.hpp"
#include "fsee/plan/exact_planner.hpp"
#include "fsee/plan/rollout.hpp"

namespace fsee {

std::unique_ptr<Planner> make_planner(LearnedMdp& model, double discount, double model_trust,
                                      Mask tried) {
  require(discount > 0 && discount < 1, "the discount must be between 0 and 1");
  const double operations = exact_operations(model);
  if (operations <= kMaxExactOperations)
    return exact_planner(model, discount, model_trust, operations, std::move(tried));
  return rollout_planner(model, discount);
}

void require_fits(const ValueFunction& saved, const Planner& planner) {
  require(saved.q.size() == planner.pairs(), "the plan is for other features");
  // Rewards are below 1e100, so true values are far below this, and no backup can overflow.
  const auto bounded = [](double value) { return std::abs(value) < 1e200; };
  require(bounded(saved.unknown_value) && std::ranges::all_of(saved.q, bounded) &&
              std::ranges::all_of(saved.values, bounded) &&
              std::ranges::all_of(saved.plain_values, bounded),
          "the plan must hold finite numbers");
}

}  // namespace fsee
