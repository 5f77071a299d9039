#include "fsee/count/sweep.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/count/constants.hpp"
#include "fsee/count/packed.hpp"

namespace fsee {
namespace {

using namespace count;

using Entry = std::pair<Loss, Subset>;

// The lowest losses for each size of table. Ties go to the lowest features, so the contents do not
// depend on the order of arrival.
class Shortlist {
 public:
  explicit Shortlist(const SweepSettings& settings)
      : length_(settings.by_statistic ? settings.top : kShortlistFactor * (settings.top + 1)),
        by_size_(!settings.by_statistic) {}

  // The highest loss that can still enter.
  Loss bar(double cells) {
    const auto& heap = heap_for(cells);
    return heap.size() < length_ ? std::numeric_limits<Loss>::max() : heap.front().first;
  }

  void offer(double cells, Entry entry) {
    auto& heap = heap_for(cells);
    heap.push_back(std::move(entry));
    std::push_heap(heap.begin(), heap.end());
    if (heap.size() <= length_) return;
    std::pop_heap(heap.begin(), heap.end());
    heap.pop_back();
  }

  void absorb(const Shortlist& other) {
    for (const auto& [cells, heap] : other.heaps_) {
      for (const Entry& entry : heap) offer(cells, entry);
    }
  }

  std::vector<Entry> best_first() const {
    std::vector<Entry> all;
    for (const auto& [cells, heap] : heaps_) all.insert(all.end(), heap.begin(), heap.end());
    std::sort(all.begin(), all.end());
    return all;
  }

 private:
  std::vector<Entry>& heap_for(double cells) { return heaps_[by_size_ ? cells : 0]; }

  size_t length_;
  bool by_size_;
  std::map<double, std::vector<Entry>> heaps_;
};

// One thread's depth-first walk. Rows are sorted by all but the last two or three features of a
// subset, which are then counted on bit planes: a binary subset costs one pass at any order.
class alignas(128) Walker {  // threads' walkers must not share a cache line
 public:
  // `features` has the wide ones first, then the narrow ones in ascending order.
  Walker(const Table& table, const Subset& features, const SweepSettings& settings)
      : table_(table),
        features_(features),
        watch_(settings.watch),
        levels_(settings.order),
        shortlist_(settings) {
    while (wide_ < features.size() && !table.narrow(features[wide_])) ++wide_;
    for (const int feature : narrow_from(0)) mean_arity_ += table.arity(feature);
    mean_arity_ /= static_cast<double>(std::max<size_t>(narrow_from(0).size(), 1));
  }

  // Scores the subsets that extend the prefix by features[at], then by later features.
  void extend(const Partition& partition, size_t at) {
    checkpoint();
    if (stopped(watch_)) return;
    const int feature = features_[at];
    const size_t remaining = levels_.size() - prefix_.size() - 1;
    prefix_.push_back(feature);
    if (remaining == 1 && at >= wide_ &&
        PackedPartition::pays(partition, table_.arity(feature) * mean_arity_)) {
      if (pairs_from_ > at) pairs_.pack(table_, partition, narrow_from(pairs_from_ = at));
      offer(at + 1, pairs_.pair_losses(at - pairs_from_));
    } else if (remaining == 2 && table_.arity(feature) == 2 && triples_pay(partition, at)) {
      finish_triples(partition, at);
    } else {
      Partition& refined = levels_[remaining];
      partition.refine(table_.outcome(feature), refined);
      refined.drop_pure_cells();
      if (remaining == 3) triples_from_ = kNotPacked;
      if (remaining == 2) pairs_from_ = kNotPacked;
      if (remaining == 1) finish(refined, at + 1);
      for (size_t next = at + 1; remaining > 1 && next + remaining <= features_.size(); ++next) {
        extend(refined, next);
      }
    }
    prefix_.pop_back();
  }

  // Scores the subsets that end in one feature from features[from] on.
  void finish(const Partition& partition, size_t from) {
    const bool packs = PackedPartition::pays(partition, mean_arity_);
    for (; from < (packs ? wide_ : features_.size()); ++from) {
      checkpoint();
      const Loss loss = partition.loss_with(table_.outcome(features_[from]));
      offer(from, {&loss, 1});
    }
    if (from == features_.size()) return;
    singles_.pack(table_, partition, narrow_from(from));
    offer(from, singles_.single_losses());
  }

  const Shortlist& shortlist() const { return shortlist_; }

 private:
  static constexpr size_t kNotPacked = ~size_t{0};

  std::span<const int> narrow_from(size_t at) const {
    return std::span(features_).subspan(std::max(at, wide_));
  }

  bool triples_pay(const Partition& partition, size_t at) const {
    const size_t planes =
        table_.first_plane(features_.back() + 1) - table_.first_plane(features_[at]);
    return PackedPartition::pays(partition, 2 * mean_arity_ * mean_arity_) &&
           PackedPartition::has_room_for_triples(partition, static_cast<double>(planes));
  }

  void finish_triples(const Partition& partition, size_t at) {
    if (triples_from_ > at) triples_.pack(table_, partition, narrow_from(triples_from_ = at));
    for (size_t next = at + 1; next + 1 < features_.size(); ++next) {
      if (partition.rows().size() > kManyRows) checkpoint();
      prefix_.push_back(features_[next]);
      offer(next + 1, triples_.triple_losses(at - triples_from_, next - triples_from_));
      prefix_.pop_back();
    }
  }

  void offer(size_t from, std::span<const Loss> losses) {
    const double prefix_cells = cell_count(prefix_, table_.arities());
    int arity = 0;
    Loss bar = 0;
    for (size_t i = 0; i < losses.size(); ++i) {
      const int last = features_[from + i];
      if (table_.arity(last) != arity) {
        arity = table_.arity(last);
        bar = shortlist_.bar(prefix_cells * arity);
      }
      if (losses[i] > bar) continue;
      Subset subset = prefix_;
      subset.push_back(last);
      std::sort(subset.begin(), subset.end());
      shortlist_.offer(prefix_cells * arity, {losses[i], std::move(subset)});
      bar = shortlist_.bar(prefix_cells * arity);
    }
  }

  const Table& table_;
  const Subset& features_;
  const Watch* watch_;
  size_t wide_ = 0;
  double mean_arity_ = 0;
  Subset prefix_;
  std::vector<Partition> levels_;
  PackedPartition triples_, pairs_, singles_;
  size_t triples_from_ = kNotPacked, pairs_from_ = kNotPacked;
  Shortlist shortlist_;
};

std::vector<Entry> walk(const Table& table, Partition given, Subset features,
                        const SweepSettings& settings) {
  require(settings.order >= 1 && settings.order <= kMaxOrder, "the order must be from 1 to 16");
  require(settings.top >= 1 && settings.shard < settings.shards, "no results were asked for");
  const auto order = static_cast<size_t>(settings.order);
  if (features.size() < order) return {};
  std::stable_partition(features.begin(), features.end(), [&](int f) { return !table.narrow(f); });
  given.drop_pure_cells();

  const size_t firsts = order == 1 ? 1 : features.size() - order + 1;
  const size_t tasks = (firsts + settings.shards - 1 - settings.shard) / settings.shards;
  std::vector<Walker> walkers(worker_count(tasks, settings.threads),
                              Walker(table, features, settings));
  parallel_for(tasks, settings.threads, [&](size_t task, int worker) {
    const size_t first = task * settings.shards + settings.shard;
    if (order == 1) {
      walkers[worker].finish(given, 0);
    } else {
      walkers[worker].extend(given, first);
    }
    if (settings.watch == nullptr) return;
    const size_t n = features.size();
    settings.watch->share_done = 1 - choose(n - first - 1, order) / choose(n, order);
  });
  Shortlist all(settings);
  for (const Walker& walker : walkers) all.absorb(walker.shortlist());
  return all.best_first();
}

// A calibrated test sorts every row, so the likeliest go first, by the textbook p-value. Tables of
// one size share their null closely enough that after a few of them fall short the rest would too.
std::vector<Link> calibrate(const Table& table, const Partition& given,
                            const std::vector<Entry>& best_first, const SweepSettings& settings) {
  const Loss baseline = given.loss();
  const auto statistic = [&](const Entry& entry) { return 2 * nats(baseline - entry.first); };
  const auto freedom = static_cast<double>(given.groups().size() - given.cells().size());
  std::vector<std::pair<double, const Entry*>> queue;
  for (const Entry& entry : best_first) {
    const double textbook = freedom * (cell_count(entry.second, table.arities()) - 1);
    const double bounded =
        std::clamp(textbook, 1.0, 1.0 + static_cast<double>(given.rows().size()));
    queue.emplace_back(settings.by_statistic ? 0 : log_chi_squared_tail(statistic(entry), bounded),
                       &entry);
  }
  std::sort(queue.begin(), queue.end());

  std::map<double, int> misses;  // by size of table
  std::vector<Link> best;
  for (const auto& [guess, entry] : queue) {
    const Subset& subset = entry->second;
    int& missed = misses[cell_count(subset, table.arities())];
    const double bar = best.size() < settings.top ? settings.max_log_p : best.back().log_p;
    if (!settings.by_statistic &&
        (missed >= kMostMisses || best_possible_log_p(statistic(*entry)) > bar))
      continue;
    checkpoint();
    const Significance test = significance(table, given, subset);
    missed += static_cast<int>(test.log_p > bar);
    if (test.log_p > settings.max_log_p) continue;
    const auto place = std::find_if(best.begin(), best.end(), [&](const Link& other) {
      return !settings.by_statistic && test.log_p < other.log_p;
    });
    best.insert(place, Link::of(subset, test));
    if (best.size() > settings.top) best.pop_back();
  }
  return best;
}

}  // namespace

std::vector<Subset> screen(const Table& table, const Partition& given, const Subset& candidates,
                           const SweepSettings& settings) {
  std::vector<Subset> subsets;
  for (Entry& entry : walk(table, given, candidates, settings)) {
    subsets.push_back(std::move(entry.second));
  }
  return subsets;
}

std::vector<Link> rank(const Table& table, const Partition& given,
                       const std::vector<Subset>& screened, const SweepSettings& settings) {
  Shortlist all(settings);
  for (const Subset& subset : screened) {
    checkpoint();
    require(!subset.empty(), "a screened set is empty");
    require_features(subset, table.features());
    all.offer(cell_count(subset, table.arities()), {given.refined(table, subset).loss(), subset});
  }
  return calibrate(table, given, all.best_first(), settings);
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
  return calibrate(table, given, walk(table, given, candidates, settings), settings);
}

}  // namespace fsee
