#include "fsee/auto_fsee/change_point.hpp"

#include "fsee/auto_fsee/constants.hpp"
#include "fsee/base/indexing.hpp"
#include "fsee/count/significance.hpp"
#include "fsee/data/edges.hpp"
#include "fsee/network/constants.hpp"
#include "fsee/search/parents.hpp"

namespace fsee {
namespace {

using namespace auto_fsee;

// The G test of whether the outcome in `strata` depends on era_of(step), which is below `eras`.
Significance by_era(const Log& log, const Partition& strata, size_t eras, auto era_of) {
  const auto codes = mapped(numbers_below<size_t>(log.steps()),
                            [&](size_t step) { return static_cast<Code>(era_of(step)); });
  Partition finer;
  strata.refine({codes, static_cast<int>(eras)}, finer);
  return significance(finer);
}

// The step at which the outcome in `strata` changed, or 0.
size_t change_in(const Log& log, const Partition& strata, size_t since) {
  const auto split_at = [&](size_t first) {
    return by_era(log, strata, 2, [&](size_t step) { return step >= first; });
  };
  const Significance recent = split_at(since);
  const size_t length = log.steps() - since;
  const double excess = recent.statistic - recent.expected;
  if (recent.log_p > kChangeLogP || excess / 2 < kLeastChangeNats * static_cast<double>(length))
    return 0;
  // What all eras explain, beyond the split into recent and earlier, is the earlier ones'
  // variation.
  const Significance all = by_era(
      log, strata, kEras + 1, [&](size_t step) { return std::min(kEras, step * kEras / since); });
  const double dispersion =
      (all.statistic - recent.statistic) / std::max(all.expected - recent.expected, 1.0);
  if (recent.log_p > kChangeLogP * dispersion) return 0;
  const auto firsts =
      mapped(numbers_below<size_t>(kEras), [&](size_t k) { return since + k * length / kEras; });
  return std::ranges::min(firsts, {}, [&](size_t first) { return -split_at(first).statistic; });
}

// The steps in cells that were often visited before `since`. An agent returns to a cell whose first
// outcomes were lucky, so in the other cells later outcomes do differ from earlier ones.
std::vector<Row> settled_steps(const Log& log, const Subset& cells, size_t since) {
  const std::vector<Code> alike(log.steps());
  const Partition all = Partition({alike, 1}).refined(log.table(), cells);
  std::vector<Row> steps;
  for (size_t cell = 0; cell < all.groups().size(); ++cell) {
    const auto rows = all.rows_of(cell);
    if (std::ranges::count_if(rows, [&](Row step) { return step < since; }) >= kSettledVisits)
      steps.insert(steps.end(), rows.begin(), rows.end());
  }
  return steps;
}

// The latest change in the reward or in one of `features`, given the action and the `state`.
size_t change_given(const Log& log, const Subset& features, const Subset& state, size_t since) {
  const Subset cells = joined(state, {log.action_column()});
  const Levels rewards = levels_of(log.total_rewards(), network::kFewRewardValues);
  const std::vector<Row> steps = settled_steps(log, cells, since);
  if (steps.empty()) return 0;
  size_t latest =
      change_in(log, Partition(rewards.outcome(), steps).given(log.table(), cells), since);
  const auto continuing = filtered(steps, [&](Row t) { return log.continues(t); });
  for (const int feature : features) {
    const Partition moves = Partition(log.next(feature), continuing).given(log.table(), cells);
    latest = std::max(latest, change_in(log, moves, since));
  }
  return latest;
}

}  // namespace

size_t change_point(const Log& log, const Subset& features, size_t since) {
  if (since < kEagerSteps || change_given(log, features, features, since) == 0) return 0;
  // The agent may only have moved on, in a feature that matters and is not yet known to. So every
  // feature whose values have shifted joins the state.
  const Subset cells = joined(features, {log.action_column()});
  const Subset shifted = filtered(first_features(log.features()), [&](int feature) {
    const Partition values = Partition(log.table().outcome(feature)).given(log.table(), cells);
    return by_era(log, values, 2, [&](size_t step) { return step >= since; }).log_p <
           ErrorBudget{network::kNeededFeatureAlpha}.bar(log.features());
  });
  return change_given(log, features, joined(features, shifted), since);
}

}  // namespace fsee
