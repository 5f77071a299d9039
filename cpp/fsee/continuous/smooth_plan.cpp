#include "fsee/continuous/smooth_plan.hpp"

#include <bit>

#include "fsee/base/parallel.hpp"
#include "fsee/continuous/constants.hpp"
#include "fsee/continuous/grid.hpp"
#include "fsee/continuous/replayed_steps.hpp"
#include "fsee/fitted_q/features.hpp"
#include "fsee/fitted_q/least_squares.hpp"
#include "fsee/plan/constants.hpp"

namespace fsee {
namespace {

using namespace continuous;
using Numbers = std::vector<double>;

// The weights of each action's value on `design`, after fitted value iteration. Novelty pays
// `worth` a unit. Predicted values are held to the range of their targets, or they could run away.
Numbers solved(const std::vector<ReplayedSteps>& replayed, const LeastSquares& unshrunk,
               const Design& design, double discount, double worth, size_t sweeps) {
  std::vector<Numbers> q(replayed.size());
  std::pair fit(0.0, Numbers(design.width()));
  Numbers values(design.points());
  std::optional<LeastSquares> regression(unshrunk);
  for (size_t sweep = 1; sweep <= sweeps; ++sweep) {
    checkpoint();
    const auto [lowest, highest] = std::ranges::minmax(values);
    std::ranges::fill(values, -INFINITY);
    for (size_t action = 0; action < q.size(); ++action) {
      const ReplayedSteps& steps = replayed[action];
      Numbers& value = q[action] = steps.next.products(fit.second, fit.first);
      for (size_t i = 0; i < values.size(); ++i) {
        value[i] = steps.rewards[i] + worth * steps.bonuses[i] +
                   discount * steps.going_on[i] * std::clamp(value[i], lowest, highest);
        if (steps.allowed[i]) values[i] = std::max(values[i], value[i]);
      }
    }
    // The ridge follows the share of the values' variance that the basis misses.
    if (std::has_single_bit(sweep) && variance_of(values) > 0) {
      const double missed = variance_of(unshrunk.residuals(values)) / variance_of(values);
      regression.emplace(unshrunk.shrunk(kSmoothRidge * missed));
    }
    fit = regression->centred_fit(values);
  }
  return concatenated(q, [&](const Numbers& value) {
    auto [mean, weights] = regression->centred_fit(value);
    weights[0] += mean;  // the first term is the constant 1
    return weights;
  });
}

}  // namespace

SmoothPlan::SmoothPlan(const AgentLog& log, const RealStructure& structure, const Subset& features,
                       double discount)
    : RealPlan(log, structure, features) {
  const StepSample sample(log, features, static_cast<size_t>(kMostPairs) / actions_);
  basis_ = smooth_features(sample.now);
  const Design design = basis_.design(sample.now, sample.steps.size());
  std::optional<StateNovelty> novelty;
  const auto axis = [&](int feature) { return axis_of(log, feature, kNoveltyBins); };
  if (exploring_steps_ > 0) novelty.emplace(log, features, mapped(features, axis), discount);
  const auto replayed = replay_steps(log, structure, sample, basis_, design, novelty);
  const LeastSquares unshrunk(design);
  // Two time constants of the discount. Later sweeps would mostly compound the fit's errors.
  const auto sweeps = static_cast<size_t>(std::min<double>(kGreedyBackups, 2 / (1 - discount)));
  plain_ = solved(replayed, unshrunk, design, discount, 0, sweeps);
  if (!novelty) return;
  const double worth = kNoveltyWorth * scale_of(log.total_rewards());
  novel_ = solved(replayed, unshrunk, design, discount, worth, std::min(sweeps, exploring_steps_));
}

std::vector<double> SmoothPlan::values_at(std::span<const double> state,
                                          std::span<const double> parameters) const {
  InputValues values;
  for (const int feature : features_) values[feature] = {state[feature]};
  const Design design = basis_.design(values, 1);
  return mapped(numbers_below<size_t>(actions_), [&](size_t action) {
    return design.product(0, parameters.subspan(action * design.width(), design.width()));
  });
}

}  // namespace fsee
