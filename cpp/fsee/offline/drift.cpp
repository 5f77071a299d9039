#include "fsee/offline/drift.hpp"

#include <algorithm>
#include <cmath>

#include "fsee/base/indexing.hpp"
#include "fsee/logger/constants.hpp"
#include "fsee/offline/constants.hpp"
#include "fsee/terms/regression.hpp"

namespace fsee {
namespace {

std::vector<Row> steps_by(const Trajectories& steps, std::span<const double> clock) {
  std::vector<Row> order = rows_up_to(steps.steps());
  std::ranges::stable_sort(order, {}, [&](Row i) { return std::pair(clock[i], steps.time[i]); });
  return order;
}

// Whether the values vary, and never fall or never rise among the steps of one group.
bool is_sorted(std::span<const double> values, std::span<const Row> order,
               std::span<const Code> groups) {
  bool rises = false;
  bool falls = false;
  for (size_t k = 1; k < order.size() && !(rises && falls); ++k) {
    if (!groups.empty() && groups[order[k]] != groups[order[k - 1]]) continue;
    rises |= values[order[k]] > values[order[k - 1]],
        falls |= values[order[k]] < values[order[k - 1]];
  }
  return rises != falls;
}

// Whether the rewards, less their choices' means, slope along a clock or differ between stretches
// of it. Variances are by episode.
bool rewards_drift(const Trajectories& steps, std::span<const double> clock) {
  const std::vector<Row> order = steps_by(steps, clock);
  std::vector<double> places(order.size());
  for (size_t k = 0; k < order.size(); ++k) {
    const bool tied = k > 0 && clock[order[k]] == clock[order[k - 1]];
    places[order[k]] =
        tied ? places[order[k - 1]] : static_cast<double>(k) / static_cast<double>(order.size());
  }
  const auto centred = [&](std::vector<double> values) {
    std::vector<std::pair<double, double>> sums(steps.choices);
    for (size_t i = 0; i < values.size(); ++i)
      sums[steps.actions[i]].first += values[i], ++sums[steps.actions[i]].second;
    for (size_t i = 0; i < values.size(); ++i)
      values[i] -= sums[steps.actions[i]].first / sums[steps.actions[i]].second;
    return values;
  };
  const std::vector<double> misses = centred(steps.rewards);
  const std::vector<double> slopes = centred(places);
  constexpr size_t kSlope = offline::kStretches;
  std::array<double, kSlope + 1> sums{};
  std::array<double, kSlope + 1> squares{};
  std::array<double, kSlope + 1> episode{};
  for (size_t i = 0; i < misses.size(); ++i) {
    episode[static_cast<size_t>(places[i] * kSlope)] += misses[i];
    episode[kSlope] += misses[i] * slopes[i];
    for (size_t k = 0; k <= kSlope && !steps.goes_on(i); ++k)
      sums[k] += episode[k], squares[k] += episode[k] * episode[k], episode[k] = 0;
  }
  std::array<double, 2> statistics{};
  for (size_t k = 0; k <= kSlope; ++k)
    statistics[k / kSlope] += squares[k] > 0 ? sums[k] * sums[k] / squares[k] : 0;
  return std::min(chi_squared(statistics[0], kSlope).log_p, chi_squared(statistics[1], 1).log_p) <
         std::log(offline::kDriftAlpha);
}

// Steps far enough apart that a logging policy which repeats itself does not seem to drift.
std::vector<Row> thinned_steps(const Trajectories& steps, std::span<const Code> classes) {
  double repeats = 0;
  double by_chance = 0;
  for (size_t i = 0; i < classes.size(); ++i) {
    repeats += steps.goes_on(i) && classes[i] == classes[i + 1] ? 1 : 0;
    by_chance +=
        steps.goes_on(i) && classes[i] == classes[(i + classes.size() / 2) % classes.size()] ? 1
                                                                                             : 0;
  }
  const auto pairs = static_cast<double>(steps.steps() - steps.episodes());
  const double likeness = std::clamp((repeats - by_chance) / (pairs - by_chance + 1), 0.0, 0.999);
  const double stride =
      std::min((1 + likeness) / (1 - likeness),
               static_cast<double>(steps.steps()) / static_cast<double>(steps.episodes()));
  return rows_up_to(steps.steps(),
                    static_cast<size_t>(static_cast<double>(steps.steps()) / stride));
}

ChoiceTree periods_of(const LoggedChoices& choices, const InputValues& clocks) {
  const std::vector<Row> rows = thinned_steps(choices.steps, choices.classes);
  std::vector<TreeColumn> columns;
  for (const auto& [number, clock] : clocks) {
    TreeColumn& column = columns.emplace_back(TreeColumn{number, {}, offline::kDriftAlpha});
    for (const Row row : rows) column.observed.values.push_back(clock[row]);
  }
  std::vector<Code> classes(rows.size());
  std::ranges::transform(rows, classes.begin(), [&](Row row) { return choices.classes[row]; });
  return ChoiceTree::grow(columns, classes, 2 * offline::kMostPeriods);
}

double share_of_departures(const Trajectories& steps, std::span<const Row> periods) {
  std::map<Row, std::vector<double>> counts;
  for (size_t i = 0; i < steps.steps(); ++i)
    ++counts.try_emplace(periods[i], steps.choices).first->second[steps.actions[i]];
  double following = 0;
  for (const auto& [period, own] : counts) following += std::ranges::max(own);
  return 1 - following / static_cast<double>(steps.steps());
}

void add_curves(std::span<const double> clock, std::vector<std::vector<double>>& features) {
  const Spline spline = Spline::fit(clock, false);
  const size_t first = features.size();
  features.resize(first + spline.size());
  std::vector<Strip> strips(spline.size());
  for (size_t start = 0; start < clock.size(); start += kStripRows) {
    const size_t rows = std::min(kStripRows, clock.size() - start);
    spline.expand(clock.subspan(start, rows), strips.data());
    for (size_t f = 0; f < strips.size(); ++f)
      std::copy_n(strips[f].value.begin(), rows, std::back_inserter(features[first + f]));
  }
}

}  // namespace

Sorting::Sorting(const Observations& seen) {
  const Trajectories& steps = seen.trajectories();
  clocks = first_features(steps.clocks.size());
  if (steps.dated || clocks.empty()) return;
  const std::vector<Row> order = steps_by(steps, steps.clocks[0]);
  const auto switches = std::ranges::count_if(std::span(order).subspan(1), [&](const Row& i) {
    return steps.actions[i] != steps.actions[*(&i - 1)];
  });
  by_action = switches > 0 && switches < steps.choices;
  const auto groups = by_action ? std::span(steps.actions) : std::span<const Code>();
  by_reward = is_sorted(steps.rewards, order, groups);
  bool misleads = by_reward;
  for (int feature = 0; feature < seen.features(); ++feature) {
    const Observed column = seen.read(feature);
    if (!is_sorted(column.values, order, groups)) continue;
    features.push_back(feature);
    misleads |= few_values(column.values, offline::kStretches).empty();
  }
  if (misleads) clocks.erase(clocks.begin());
}

Drift::Drift(const LoggedChoices& choices, const Subset& clocks) {
  const Trajectories& steps = choices.steps;
  require_features(clocks, steps.clocks.size());
  InputValues read;
  for (const int clock : clocks) read[clock] = steps.clocks[clock];
  const ChoiceTree tree = periods_of(choices, read);
  Subset drifting = tree.inputs();
  in_actions = !drifting.empty();
  for (const auto& [number, clock] : read) {
    if (rewards_drift(steps, clock)) drifting = joined(drifting, {number}), in_rewards = true;
  }
  const std::vector<Row> leaves = tree.leaves(read, steps.points());
  fixes_actions = in_actions && share_of_departures(steps, leaves) < logger::kLeastDepartures;
  // An undated log with one action after another, and no trend within any, was only sorted.
  if (fixes_actions && !steps.dated && !in_rewards) {
    in_actions = fixes_actions = false;
    return;
  }
  for (const int clock : drifting) add_curves(read[clock], features);
  if (!in_actions) return;
  periods.assign(leaves.begin(), leaves.end());
  for (size_t node = 0; node < tree.nodes.size(); ++node) {
    if (tree.nodes[node].children() > 0) continue;
    std::vector<double>& own = features.emplace_back(leaves.size());
    std::ranges::transform(leaves, own.begin(), [&](Row leaf) { return leaf == node ? 1 : 0; });
  }
}

}  // namespace fsee
