#include "fsee/offline/propensities.hpp"

#include <algorithm>
#include <cmath>

#include "fsee/base/parallel.hpp"
#include "fsee/offline/constants.hpp"
#include "fsee/offline/inputs.hpp"
#include "fsee/terms/regression.hpp"

namespace fsee {
namespace {

// The sum of one action's inverse propensities in a group of steps, and its variance.
struct InverseSum {
  void add(double chance) { sum += 1 / chance, variance += (1 - chance) / (chance * chance); }
  void add(const InverseSum& other) { sum += other.sum, variance += other.variance; }
  // The standard errors by which the sum exceeds `steps`.
  double excess(double steps) const { return (sum - steps) / std::sqrt(variance + 1); }
  // `excess(steps)`, or 0 if rounded propensities could explain the excess.
  double surplus(double steps) const {
    return sum > (1 + offline::kInverseSlack) * steps ? excess(steps) : 0;
  }

  double sum = 0, variance = 0;
};

struct Group {
  void add(const Group& other) {
    steps += other.steps;
    for (size_t a = 0; a < sums.size(); ++a) sums[a].add(other.sums[a]);
  }
  double excess() const {
    double most = 0;
    for (const InverseSum& inverses : sums) most = std::max(most, inverses.surplus(steps));
    return most;
  }

  std::vector<InverseSum> sums;  // by action
  double steps = 0;
};

// A group for each label, or for each of a few quantile ranges. The last holds missing values.
std::vector<Group> groups_of(const Trajectories& steps, const Observed& column) {
  std::vector<double> edges =
      few_values(column.values, column.labels ? offline::kMostGroups : offline::kStretches);
  if (edges.empty()) {
    std::vector<double> sorted;
    std::ranges::copy_if(column.values, std::back_inserter(sorted),
                         [](double v) { return !std::isnan(v); });
    std::ranges::sort(sorted);
    for (size_t k = 1; k <= offline::kStretches && !sorted.empty(); ++k)
      edges.push_back(sorted[k * (sorted.size() - 1) / offline::kStretches]);
  }
  std::vector<Group> groups(edges.size() + 1, {std::vector<InverseSum>(steps.choices)});
  for (size_t i = 0; i < steps.steps(); ++i) {
    const double value = column.values[i];
    const auto edge = std::isnan(value) ? edges.end() : std::ranges::lower_bound(edges, value);
    Group& group = groups[edge - edges.begin()];
    group.sums[steps.actions[i]].add(steps.propensities[i]), ++group.steps;
  }
  return groups;
}

}  // namespace

std::optional<Imbalance> imbalance_of(const Trajectories& steps) {
  require(!steps.propensities.empty(), "there are no propensities");
  std::vector<InverseSum> sums(steps.choices);
  std::vector<double> sure(steps.choices);
  for (size_t i = 0; i < steps.steps(); ++i) {
    sums[steps.actions[i]].add(steps.propensities[i]);
    sure[steps.actions[i]] += steps.propensities[i] > 1 - offline::kLeastChance ? 1 : 0;
  }
  std::optional<Imbalance> worst;
  double most = offline::kImbalanceErrors;
  const auto check_floor = [&](std::optional<Code> action, const InverseSum& inverses,
                               double floor) {
    // If the sum of inverse propensities is below `floor`, its estimated variance is too low as
    // well. So the variance is multiplied by floor / sum.
    const double shortfall =
        -inverses.excess(floor) * std::sqrt(inverses.sum / std::max(floor, 1.0));
    if (inverses.sum < (1 - offline::kInverseSlack) * floor && shortfall > most)
      most = shortfall, worst = {action, inverses.sum, floor};
  };
  const auto all = static_cast<double>(steps.steps());
  InverseSum total;
  for (Code action = 0; action < static_cast<Code>(steps.choices); ++action) {
    const InverseSum& inverses = sums[action];
    total.add(inverses);
    if (inverses.surplus(all) > most)
      most = inverses.surplus(all), worst = {action, inverses.sum, all};
    if (steps.choices == 2) check_floor(action, inverses, all - sure[1 - action]);
  }
  if (steps.choices > 2) check_floor({}, total, 2 * all - sum_of(sure));
  return worst;
}

PropensityParents parents_of_propensities(const Observations& seen, int threads) {
  const Trajectories& steps = seen.trajectories();
  require(!steps.propensities.empty(), "there are no propensities");
  auto response =
      response_for({steps.propensities}, rows_up_to(std::min(steps.steps(), offline::kRuleSteps)));
  Inputs inputs(seen, 0, 0, {}, threads);
  if (!response || inputs.candidates(0).empty()) return {};
  Dependence found(inputs.predictors(), std::move(*response), inputs.action());
  found.search(inputs.candidates(0), nullptr);
  found.drop_faint();
  Sum by_action = found.sum();
  for (const int parent : found.parents()) by_action = without(by_action, parent);
  const double left = found.model().deviance() / found.model().refitted(by_action).deviance();
  return {found.parents(), left < 1 - offline::kDetermined};
}

Subset features_after_the_action(const Observations& seen) {
  const Trajectories& steps = seen.trajectories();
  require(!steps.propensities.empty(), "there are no propensities");
  Subset found;
  for (int feature = 0; feature < seen.features(); ++feature) {
    checkpoint();
    const std::vector<Group> groups = groups_of(steps, seen.read(feature));
    double most = 0;
    Group below{std::vector<InverseSum>(steps.choices)};
    Group above = below;
    for (size_t k = 0; k < groups.size(); ++k) {
      below.add(groups[k]), above.add(groups[groups.size() - 1 - k]);
      most = std::max({most, groups[k].excess(), below.excess(), above.excess()});
    }
    const double tests = 1.5 * static_cast<double>(groups.size()) * steps.choices * seen.features();
    if (chi_squared(most * most, 1).log_p < std::log(offline::kCausedAlpha / tests))
      found.push_back(feature);
  }
  return found;
}

}  // namespace fsee
