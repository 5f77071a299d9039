#include "fsee/offline/drift.hpp"

#include <algorithm>
#include <cmath>

#include "fsee/base/indexing.hpp"
#include "fsee/data/cohorts.hpp"
#include "fsee/fitted_q/constants.hpp"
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

// Whether `values` vary and are nearly monotone along `order`, within each of `groups`. A few
// reversals are allowed, as in a table that is sorted within each of a few sites.
bool is_sorted(std::span<const double> values, std::span<const Row> order,
               std::span<const Code> groups) {
  double rises = 0;
  double falls = 0;
  for (size_t k = 1; k < order.size(); ++k) {
    if (!groups.empty() && groups[order[k]] != groups[order[k - 1]]) continue;
    rises += values[order[k]] > values[order[k - 1]] ? 1 : 0;
    falls += values[order[k]] < values[order[k - 1]] ? 1 : 0;
  }
  return std::min(rises, falls) < offline::kSortedTurns * std::max(rises, falls);
}

// For each visited state, the share of the steps that are earlier on the time axis `clock`.
std::vector<double> places_along(const Trajectories& steps, std::span<const double> clock) {
  std::vector<double> sorted(clock.begin(),
                             clock.begin() + static_cast<std::ptrdiff_t>(steps.steps()));
  std::ranges::sort(sorted);
  std::vector<double> places(clock.size());
  std::ranges::transform(clock, places.begin(), [&](double time) {
    return static_cast<double>(std::ranges::lower_bound(sorted, time) - sorted.begin()) /
           static_cast<double>(sorted.size());
  });
  return places;
}

// Each step's value less the mean of the steps with the same action.
std::vector<double> centred(const Trajectories& steps, std::span<const double> values) {
  const std::vector<double> means = steps.means_by_action(values);
  std::vector<double> misses(steps.steps());
  for (size_t i = 0; i < misses.size(); ++i) misses[i] = values[i] - means[steps.actions[i]];
  return misses;
}

// The chi-squared statistic of the sums of `scores` in equal time bins, clustered by episode.
double statistic_of(const Trajectories& steps, std::span<const double> scores,
                    std::span<const double> places, size_t stretches) {
  std::vector<double> sums(stretches);
  std::vector<double> squares(stretches);
  std::map<size_t, double> episode;
  for (size_t i = 0; i < scores.size(); ++i) {
    episode[static_cast<size_t>(places[i] * static_cast<double>(stretches))] += scores[i];
    if (steps.goes_on(i)) continue;
    for (const auto& [k, score] : episode) sums[k] += score, squares[k] += score * score;
    episode.clear();
  }
  // Variances are floored at their mean, as a time bin may by chance lack a rare, large reward.
  const double pooled = std::max(mean_of(squares), 1e-300);
  double statistic = 0;
  for (size_t k = 0; k < stretches; ++k)
    statistic += sums[k] * sums[k] / std::max(squares[k], pooled);
  return statistic;
}

// Whether the rewards have a trend in time or differ between time bins, and the number of bins that
// Akaike's criterion picks. `places` are the steps' time quantiles.
std::pair<bool, size_t> reward_drift(const Trajectories& steps, std::span<const double> places) {
  const std::vector<double> misses = centred(steps, steps.rewards);
  std::vector<double> slopes = centred(steps, places);
  std::ranges::transform(slopes, misses, slopes.begin(), std::multiplies());
  double log_p = chi_squared(statistic_of(steps, slopes, places, 1), 1).log_p;
  std::pair<double, size_t> best{-INFINITY, 0};
  for (size_t count = offline::kStretches; count <= offline::kMostStretches; count *= 2) {
    const double statistic = statistic_of(steps, misses, places, count);
    log_p = std::min(log_p, chi_squared(statistic, static_cast<double>(count)).log_p);
    best = std::max(best, {statistic - 2 * static_cast<double>(count), count});
  }
  return {log_p < std::log(offline::kDriftAlpha), best.second};
}

// A subsample of steps, spaced so that autocorrelated actions are not mistaken for drift.
std::vector<Row> thinned_steps(const Trajectories& steps, std::span<const Code> classes) {
  double repeats = 0;
  double by_chance = 0;
  for (size_t i = 0; i < classes.size(); ++i) {
    if (!steps.goes_on(i)) continue;
    if (classes[i] == classes[i + 1]) ++repeats;
    if (classes[i] == classes[(i + classes.size() / 2) % classes.size()]) ++by_chance;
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
  for (const auto& [period, by_action] : counts) following += std::ranges::max(by_action);
  return 1 - following / static_cast<double>(steps.steps());
}

// Appends the hat basis of a linear spline in `places`, with `stretches` equal pieces from 0 to 1.
void add_hats(std::span<const double> places, size_t stretches,
              std::vector<std::vector<double>>& features) {
  for (size_t knot = 0; knot <= stretches; ++knot) {
    std::ranges::transform(places, std::back_inserter(features.emplace_back()), [&](double place) {
      return std::max(
          0.0, 1 - std::abs(place * static_cast<double>(stretches) - static_cast<double>(knot)));
    });
  }
}

// Regressors for each cohort (steps at the same time): its action frequencies and mean reward. None
// unless actions and rewards both differ between cohorts. They make a regression compare actions
// within cohorts (Mundlak, 1978), however fast the drift.
std::vector<std::vector<double>> cohort_features(const LoggedChoices& choices,
                                                 const Subset& clocks) {
  const Trajectories& steps = choices.steps;
  const Cohorts cohorts(steps, clocks);
  std::vector<double> scaled = centred(steps, steps.rewards);
  if (!cohorts.differ_in(scaled)) return {};
  const auto marks = [](std::span<const Code> codes, int code) {
    std::vector<double> found(codes.size());
    std::ranges::transform(codes, found.begin(), [&](Code taken) { return taken == code; });
    return found;
  };
  std::vector<std::vector<double>> features;
  bool differ = steps.pooled &&
                cohorts.differ_in(std::vector<double>(steps.actions.begin(), steps.actions.end()));
  double within = 0;  // the share of pairs in a cohort that take different actions
  for (const int choice : commonest_codes(steps.actions, fitted::kMostChances)) {
    differ = differ || cohorts.differ_in(marks(choices.classes, choice));
    const std::vector<double> taken = marks(steps.actions, choice);
    features.push_back(cohorts.means(taken));
    for (size_t i = 0; i < taken.size(); ++i)
      within += taken[i] * (1 - features.back()[i]) / static_cast<double>(taken.size());
  }
  // Cohorts that each took one action, as in a switchback trial, can only be compared whole.
  if (!differ || within < offline::kLeastMixture) return {};
  const double deviation = std::max(deviation_of(scaled), 1e-300);
  for (double& reward : scaled) reward /= deviation;
  features.push_back(cohorts.means_of_others(scaled));
  return features;
}

}  // namespace

Sorting::Sorting(const Observations& seen) {
  const Trajectories& steps = seen.trajectories();
  clocks = first_features(steps.clocks.size());
  if (steps.dated() || clocks.empty()) return;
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

std::vector<std::vector<double>> clock_curves(const Trajectories& steps, const Subset& clocks) {
  require_features(clocks, steps.clocks.size());
  std::vector<std::vector<double>> hats;
  for (const int clock : clocks)
    add_hats(places_along(steps, steps.clocks[clock]), offline::kStretches, hats);
  return hats;
}

Drift::Drift(const LoggedChoices& choices, const Subset& clocks) {
  const Trajectories& steps = choices.steps;
  require_features(clocks, steps.clocks.size());
  InputValues read;
  for (const int clock : clocks) read[clock] = steps.clocks[clock];
  const ChoiceTree tree = periods_of(choices, read);
  in_actions = tree.nodes.size() > 1;
  for (const auto& [number, clock] : read) {
    const std::vector<double> places = places_along(steps, clock);
    const auto [drifts, stretches] = reward_drift(steps, places);
    in_rewards |= drifts;
    if (drifts || contains(tree.inputs(), number)) add_hats(places, stretches, features);
  }
  const std::vector<Row> leaves = tree.leaves(read, steps.points());
  fixes_actions = in_actions && share_of_departures(steps, leaves) < logger::kLeastDepartures;
  // If an undated log has one block per action and no reward trend, it is sorted, not drifting.
  if (fixes_actions && !steps.dated() && !in_rewards) {
    in_actions = fixes_actions = false;
    features.clear();
  }
  for (std::vector<double>& feature : cohort_features(choices, clocks)) {
    features.push_back(std::move(feature));
    in_actions = in_rewards = by_cohort = true;
  }
  if (in_actions) periods.assign(leaves.begin(), leaves.end());
  for (size_t node = 1; node < tree.nodes.size() && in_actions; ++node) {
    if (tree.nodes[node].children() > 0) continue;
    std::vector<double>& indicator = features.emplace_back(leaves.size());
    std::ranges::transform(leaves, indicator.begin(), [&](Row leaf) { return leaf == node; });
  }
  // Uncentred, the regressors sum to the intercept. Its standard error would then swamp those of
  // the actions, by which a planner avoids what was seldom tried.
  for (std::vector<double>& feature : features) {
    for (const double mean = mean_of(feature); double& value : feature) value -= mean;
  }
}

}  // namespace fsee
