#include "fsee/offline/propensities.hpp"

#include <algorithm>
#include <cmath>

#include "fsee/base/parallel.hpp"
#include "fsee/offline/constants.hpp"
#include "fsee/terms/regression.hpp"

namespace fsee {
namespace {

// Of one action's inverse propensities in a group of steps.
struct InverseSum {
  void add(double chance) { sum += 1 / chance, variance += (1 - chance) / (chance * chance); }
  void add(const InverseSum& other) { sum += other.sum, variance += other.variance; }
  // The standard errors by which it exceeds `steps`.
  double excess(double steps) const { return (sum - steps) / std::sqrt(variance + 1); }

  double sum = 0, variance = 0;
};

struct Group {
  void add(const Group& other) {
    steps += other.steps;
    for (size_t a = 0; a < sums.size(); ++a) sums[a].add(other.sums[a]);
  }
  double excess() const {
    double most = 0;
    for (const InverseSum& own : sums) {
      if (own.sum > (1 + offline::kInverseSlack) * steps) most = std::max(most, own.excess(steps));
    }
    return most;
  }

  std::vector<InverseSum> sums;  // by action
  double steps = 0;
};

// One for each label, or for each of a few ranges of a number. The last is for missing values.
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
    Group& own = std::isnan(value) ? groups.back()
                                   : groups[std::ranges::lower_bound(edges, value) - edges.begin()];
    own.sums[steps.actions[i]].add(steps.propensities[i]), ++own.steps;
  }
  return groups;
}

}  // namespace

std::optional<Imbalance> imbalance_of(const Trajectories& steps, const LoggedChoices* choices) {
  require(!steps.propensities.empty(), "there are no propensities");
  std::vector<InverseSum> sums(steps.choices);
  std::vector<double> possible(steps.choices);
  for (size_t i = 0; i < steps.steps(); ++i) {
    sums[steps.actions[i]].add(steps.propensities[i]);
    const bool others = steps.propensities[i] < 1 - offline::kLeastChance;
    if (steps.choices > 2 && choices == nullptr) continue;
    for (Code action = 0; action < steps.choices; ++action) {
      const bool likely = steps.choices == 2 ||
                          choices->situation.chance_of_label(i, action) > offline::kLeastChance;
      possible[action] += action == steps.actions[i] || (others && likely) ? 1 : 0;
    }
  }
  const auto all = static_cast<double>(steps.steps());
  const double least =
      steps.choices == 2 ? 1 - offline::kInverseSlack : offline::kLeastInverseShare;
  std::optional<Imbalance> worst;
  double most = offline::kImbalanceErrors;
  for (Code action = 0; action < steps.choices; ++action) {
    const InverseSum& own = sums[action];
    if (own.sum > (1 + offline::kInverseSlack) * all && own.excess(all) > most)
      most = own.excess(all), worst = {action, own.sum, all};
    // The variance is itself too low where the sum is, so it is scaled up alike.
    const double shortfall =
        -own.excess(possible[action]) * std::sqrt(own.sum / std::max(possible[action], 1.0));
    if (own.sum < least * possible[action] && shortfall > most)
      most = shortfall, worst = {action, own.sum, possible[action]};
  }
  return worst;
}

Subset features_after_the_action(const Observations& seen) {
  const Trajectories& steps = seen.trajectories();
  require(!steps.propensities.empty(), "there are no propensities");
  Subset found;
  for (int feature = 0; feature < seen.features(); ++feature) {
    checkpoint();
    const Observed column = seen.read(feature);
    const std::vector<Group> groups = groups_of(steps, column);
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
