#include "fsee/auto_fsee/change_point.hpp"

#include "fsee/auto_fsee/constants.hpp"
#include "fsee/base/indexing.hpp"
#include "fsee/base/statistics.hpp"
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

// The one of the ascending steps `splits` at which the outcome in `strata` changed; 0 if none.
size_t change_in(const Log& log, const Partition& strata, std::span<const size_t> splits) {
  const auto split_at = [&](size_t first) {
    return by_era(log, strata, 2, [&](size_t step) { return step >= first; });
  };
  if (split_at(splits[0]).log_p > kDecisiveLogP) return 0;
  const size_t first = std::ranges::min(splits, {}, [&](size_t at) { return split_at(at).log_p; });
  const Significance recent = split_at(first);
  const double excess = recent.statistic - recent.expected;
  // G over kEras earlier periods and the recent one, less the split's G, measures earlier drift.
  const Significance all = by_era(
      log, strata, kEras + 1, [&](size_t step) { return std::min(kEras, step * kEras / first); });
  const double among_earlier = (all.statistic - all.expected - excess) / (kEras - 1);
  const double least = 2 * kDecisiveNats * static_cast<double>(log.steps() - first);
  return excess > std::max(least, kChangeRatio * among_earlier) ? first : 0;
}

// The steps whose joint value of `cells` was often visited before `since`. An agent returns to
// where it was lucky at first, so in other cells regression to the mean would look like a change.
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
size_t change_given(const Log& log, const Subset& features, const Subset& state,
                    std::span<const size_t> splits) {
  const Subset cells = joined(state, {log.action_column()});
  const Levels rewards = levels_of(log.total_rewards(), network::kFewRewardValues);
  const std::vector<Row> steps = settled_steps(log, cells, splits[0]);
  if (steps.empty()) return 0;
  size_t latest =
      change_in(log, Partition(rewards.outcome(), steps).given(log.table(), cells), splits);
  const auto continuing = filtered(steps, [&](Row t) { return log.continues(t); });
  for (const int feature : features) {
    const Partition moves = Partition(log.next(feature), continuing).given(log.table(), cells);
    latest = std::max(latest, change_in(log, moves, splits));
  }
  return latest;
}

}  // namespace

bool reward_fell(std::span<const double> rewards, size_t searched_at, double deviation) {
  const auto before =
      rewards.first(searched_at)
          .subspan(static_cast<size_t>(kEarliestChange * static_cast<double>(searched_at)));
  const auto since = rewards.subspan(searched_at);
  const double variance =
      deviation * deviation *
      (1 / static_cast<double>(before.size()) + 1 / static_cast<double>(since.size()));
  return mean_of(before) - mean_of(since) > std::sqrt(-2 * kDecisiveLogP * variance);
}

std::vector<size_t> possible_changes(const AgentLog& log, size_t searched_at) {
  const auto starts = filtered(numbers_below<size_t>(log.steps()),
                               [&](size_t step) { return log.earlier(step)[0] == 0; });
  const bool episodic = starts.size() > 1;
  if (searched_at < kEras * kSettledVisits || (episodic && starts.size() < kEras + kRecentEpisodes))
    return {};
  const size_t last = episodic ? starts[starts.size() - kRecentEpisodes] : log.steps();
  const auto since =
      std::min(last, static_cast<size_t>(kEarliestChange * static_cast<double>(searched_at)));
  return mapped(numbers_below<size_t>(kSplits),
                [&](size_t k) { return since + k * (last - since) / kSplits; });
}

size_t change_point(const Log& log, const Subset& features, std::span<const size_t> splits) {
  if (splits.empty() || change_given(log, features, features, splits) == 0) return 0;
  // The apparent change may be a shift in a feature that matters but is not yet known to. So test
  // again, given also every feature whose distribution has shifted.
  const Subset cells = joined(features, {log.action_column()});
  const Subset shifted = filtered(first_features(log.features()), [&](int feature) {
    const Partition values = Partition(log.table().outcome(feature)).given(log.table(), cells);
    return by_era(log, values, 2, [&](size_t step) { return step >= splits[0]; }).log_p <
           ErrorBudget{network::kNeededFeatureAlpha}.bar(log.features());
  });
  return change_given(log, features, joined(features, shifted), splits);
}

}  // namespace fsee
