#include "fsee/count/sweep.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "fsee/base/indexing.hpp"
#include "fsee/count/constants.hpp"
#include "fsee/count/pair_scorer.hpp"
#include "fsee/count/plane_counter.hpp"

namespace fsee {
namespace {

using namespace count;

using Entry = Shortlist::Entry;

Shortlist shortlist_for(const Table& table, const SweepSettings& settings) {
  std::vector<double> sizes(table.features(), 1);
  if (settings.by == RankBy::kStatistic) return {settings.top, sizes};
  for (const int feature : first_features(table.features()))
    sizes[feature] = effective_arity(table, feature);
  return {kShortlistFactor * (settings.top + 1), sizes};
}

// One thread's depth-first walk over feature subsets. Rows are sorted by all but a subset's last
// two or three features, which are then counted with bitmaps.
class alignas(128) Walker {  // threads' walkers must not share a cache line
 public:
  // `features` lists those with over 16 values first, then the rest in the order of `planes`.
  Walker(const Table& table, const Subset& features, const Planes& planes, SubsetScorer& scorer,
         const SweepSettings& settings)
      : table_(table),
        scorer_(scorer),
        features_(features),
        wide_(features.size() + planes.padding() - planes.features().size()),
        padding_(planes.padding()),
        watch_(settings.watch),
        skips_pure_cells_(settings.skips_pure_cells),
        levels_(settings.order),
        counter_(table, planes, scorer, settings.watch) {}

  // Scores every completion of `prefix_` whose next feature has an index in [from, end).
  void extend(const Partition& partition, size_t from, size_t end) {
    const size_t remaining = levels_.size() - prefix_.size();
    end = std::min(end, features_.size() + 1 - remaining);
    for (size_t at = from; at < end && (remaining == 1 || !stopped(watch_)); ++at) {
      if (at < wide_ || remaining > 3 || !counter_.pays(partition, place(at), remaining)) {
        checkpoint();
        remaining == 1 ? scorer_.scan(prefix_, partition, features_[at])
                       : split(partition, at, remaining - 1);
      } else if (remaining == 3) {
        counter_.triples(prefix_, partition, place(at));
      } else if (remaining == 2) {
        counter_.pairs(prefix_, partition, place(at), place(end));
        return;
      } else {
        counter_.singles(prefix_, partition, place(at));
        return;
      }
    }
  }

 private:
  size_t place(size_t at) const { return at - wide_ + padding_; }

  void split(const Partition& partition, size_t at, size_t remaining) {
    Partition& refined = levels_[remaining];
    partition.refine(table_.outcome(features_[at]), refined);
    if (skips_pure_cells_) refined.drop_pure_cells();
    if (remaining == 3) counter_.forget_pairs();
    prefix_.push_back(features_[at]);
    extend(refined, at + 1, features_.size());
    prefix_.pop_back();
  }

  const Table& table_;
  SubsetScorer& scorer_;
  const Subset& features_;
  size_t wide_, padding_;
  const Watch* watch_;
  bool skips_pure_cells_;
  Subset prefix_;
  std::vector<Partition> levels_;
  PlaneCounter counter_;
};

// Splits the subsets into tasks by their first feature, and returns the tasks' boundaries.
std::vector<size_t> task_starts(size_t features, size_t wide, size_t order) {
  std::vector<size_t> starts{0};
  const size_t end = features + 1 - order;
  while (starts.back() < end) {
    // A task of pairs ends on a boundary between 16-feature batches.
    const size_t stripe = (features - starts.back() - 1) % kStripeFeatures + 1;
    const size_t step = order == 1 ? end : order == 2 && starts.back() >= wide ? stripe : 1;
    starts.push_back(std::min(end, starts.back() + step));
  }
  return starts;
}

// One shard's tasks. Later tasks are smaller, so they are dealt in snake order to even the load.
std::vector<size_t> tasks_of_shard(size_t tasks, size_t shard, size_t shards) {
  std::vector<size_t> dealt;
  for (size_t first = 0, round = 0; first < tasks; first += shards, ++round) {
    const size_t task = first + (round % 2 == 0 ? shard : shards - 1 - shard);
    if (task < tasks) dealt.push_back(task);
  }
  return dealt;
}

// Gives shortlisted subsets the costly calibrated G test, in order of their asymptotic p. Tables of
// one size have nearly the same null, so once a few miss the top, the rest are skipped.
std::vector<Link> calibrate(const Table& table, const Partition& given, const Shortlist& shortlist,
                            const SweepSettings& settings) {
  const std::vector<Entry> best_first = shortlist.best_first();
  const bool by_statistic = settings.by == RankBy::kStatistic;
  const Loss baseline = given.loss();
  const auto statistic = [&](const Entry& entry) { return 2 * nats(baseline - entry.first); };
  const auto freedom = static_cast<double>(given.groups().size() - given.cells().size());
  std::vector<std::pair<double, const Entry*>> queue;
  for (const Entry& entry : best_first) {
    const double textbook = freedom * (shortlist.size_of(entry.second) - 1);
    const double bounded =
        std::clamp(textbook, 1.0, 1.0 + static_cast<double>(given.rows().size()));
    queue.emplace_back(by_statistic ? 0 : log_chi_squared_tail(statistic(entry), bounded), &entry);
  }
  std::sort(queue.begin(), queue.end());

  std::map<double, int> misses;      // subsets that missed the top, by size of table
  std::multimap<double, Link> best;  // equal keys stay in their order of arrival
  const Tabulator tabulate(table, given);
  for (const auto& [guess, entry] : queue) {
    const Subset& subset = entry->second;
    int& missed = misses[shortlist.size_of(subset)];
    const double bar =
        best.size() < settings.top ? settings.max_log_p : best.rbegin()->second.log_p;
    if (!by_statistic && (missed >= kMostMisses || best_possible_log_p(statistic(*entry)) > bar))
      continue;
    checkpoint();
    const Significance test = significance(tabulate(subset));
    missed += static_cast<int>(test.log_p > bar);
    if (test.log_p > settings.max_log_p) continue;
    best.emplace(by_statistic ? 0 : test.log_p, Link::of(subset, test));
    if (best.size() > settings.top) best.erase(std::prev(best.end()));
  }
  return mapped(best, [](const auto& entry) { return entry.second; });
}

}  // namespace

Planes sweep_planes(const Table& table, const Subset& candidates, int threads) {
  return {table, narrow_in_sweep_order(table, candidates), threads};
}

std::vector<Entry> screen(const Table& table, Partition given, Subset features,
                          const SweepSettings& settings, const MakeScorer& make_scorer) {
  require(settings.order >= 1 && settings.order <= kMaxOrder, "the order must be from 1 to 16");
  require(settings.top >= 1 && settings.shard < settings.shards, "no results were asked for");
  const auto order = static_cast<size_t>(settings.order);
  const size_t n = features.size();
  if (n < order) return {};
  if (settings.skips_pure_cells) given.drop_pure_cells();
  std::optional<Planes> laid_out;
  const Planes& planes = settings.planes != nullptr
                             ? *settings.planes
                             : laid_out.emplace(sweep_planes(table, features, settings.threads));
  std::erase_if(features, [&](int feature) { return table.narrow(feature); });
  const std::vector<size_t> starts = task_starts(n, features.size(), order);
  features.insert(features.end(),
                  planes.features().begin() + static_cast<std::ptrdiff_t>(planes.padding()),
                  planes.features().end());

  const auto tasks = tasks_of_shard(starts.size() - 1, settings.shard, settings.shards);
  std::vector<std::unique_ptr<SubsetScorer>> scorers;
  std::vector<Walker> walkers;
  while (std::ssize(walkers) < worker_count(tasks.size(), settings.threads))
    walkers.emplace_back(table, features, planes, *scorers.emplace_back(make_scorer(planes)),
                         settings);
  parallel_for(tasks.size(), settings.threads, [&](size_t task, int worker) {
    const size_t end = starts[tasks[task] + 1];
    walkers[worker].extend(given, starts[tasks[task]], end);
    if (settings.watch != nullptr)
      settings.watch->share_done = 1 - choose(n - end, order) / choose(n, order);
  });
  for (size_t i = 1; i < scorers.size(); ++i)
    scorers[0]->shortlist().absorb(scorers[i]->shortlist());
  return scorers[0]->shortlist().best_first();
}

std::vector<Entry> screen(const Table& table, Partition given, Subset features,
                          const SweepSettings& settings) {
  return screen(table, std::move(given), std::move(features), settings, [&](const Planes& planes) {
    return std::make_unique<PairScorer>(table, planes, shortlist_for(table, settings));
  });
}

std::vector<Link> rank(const Table& table, const Partition& given, std::vector<Entry> screened,
                       const SweepSettings& settings) {
  Shortlist all = shortlist_for(table, settings);
  for (Entry& entry : screened) {
    require(!entry.second.empty(), "a screened set is empty");
    require_features(entry.second, table.features());
    all.offer(std::move(entry));
  }
  return calibrate(table, given, all, settings);
}

double weakest_log_p(const Table& table, const Partition& given, const Subset& features) {
  double weakest = -std::numeric_limits<double>::infinity();
  for (const int feature : features) {
    const Partition rest = given.given(table, without(features, {feature}));
    weakest = std::max(weakest, significance(table, rest, {feature}).log_p);
  }
  return weakest;
}

size_t sweep_tasks(const Table& table, const Subset& candidates, int order) {
  if (order < 1 || std::ssize(candidates) < order) return 0;
  const auto wide = std::ranges::count_if(candidates, [&](int f) { return !table.narrow(f); });
  return task_starts(candidates.size(), wide, order).size() - 1;
}

double sweep_work(const Table& table, const Partition& given, const Subset& candidates, int order) {
  if (std::ssize(candidates) < order) return 0;
  const auto rows = static_cast<double>(given.rows().size());
  const double subsets = choose(candidates.size(), order);
  const double arity = total_cells(candidates, 1, table.arities()) / choose(candidates.size(), 1);
  const double cells = total_cells(candidates, order, table.arities()) / subsets;
  const double entries = std::min(rows, cells * static_cast<double>(given.groups().size()));
  const double planes = std::pow(std::max(1.0, arity - 1), std::min(order, 2));
  const double counting = std::min(planes / kPlaneRowsACycle, kCyclesAScannedRow);
  const double sorts = order < 2 ? 1 : choose(candidates.size(), order - 2);
  return subsets * (kCyclesAnEntry * entries + counting * rows) + sorts * kCyclesASortedRow * rows;
}

std::vector<Link> sweep(const Table& table, const Partition& given, const Subset& candidates,
                        const SweepSettings& settings) {
  return rank(table, given, screen(table, given, candidates, settings), settings);
}

}  // namespace fsee
