// A sweep: scores every feature subset of one size (its order) by a G test against an outcome.
#pragma once

#include <memory>

#include "fsee/base/parallel.hpp"
#include "fsee/count/link.hpp"
#include "fsee/count/scorer.hpp"

namespace fsee {

class Planes;

enum class RankBy : std::uint8_t {
  kStatistic,
  kSignificance,  // by calibrated p, among the subsets with the highest G at each table size
};

struct SweepSettings {
  int order = 1;
  size_t top = 1;
  RankBy by = RankBy::kSignificance;
  double max_log_p = 0;  // subsets with a higher log p are dropped
  int threads = 1;
  size_t shard = 0, shards = 1;
  Watch* watch = nullptr;
  // The features' bitmaps from `sweep_planes`, so that each shard need not rebuild them. Optional.
  const Planes* planes = nullptr;
  bool skips_pure_cells = true;  // they have no loss, however they are split
};

// Limits on an exhaustive search of feature subsets: its cost, and the size of a subset.
struct SweepLimit {
  double work;  // the most CPU cycles for one subset size, as `sweep_work` estimates them
  int order = kMaxOrder;
};

Planes sweep_planes(const Table& table, const Subset& candidates, int threads);

// Walks the subsets of `features`, with a scorer for each thread, and merges their shortlists.
using MakeScorer = std::function<std::unique_ptr<SubsetScorer>(const Planes&)>;
std::vector<Shortlist::Entry> screen(const Table& table, Partition given, Subset features,
                                     const SweepSettings& settings, const MakeScorer& make_scorer);

// The subsets of `features` with the highest G at each size of contingency table, for `rank` to
// test. G is comparable only between tables of one size.
std::vector<Shortlist::Entry> screen(const Table& table, Partition given, Subset features,
                                     const SweepSettings& settings);

// Gives the `screened` subsets the calibrated G test, and returns the top ones, best first. The
// union of all shards' subsets gives the same result as an unsharded `screen`.
std::vector<Link> rank(const Table& table, const Partition& given,
                       std::vector<Shortlist::Entry> screened, const SweepSettings& settings);

// The highest log p among the tests of each feature given the other `features`.
double weakest_log_p(const Table& table, const Partition& given, const Subset& features);

// The number of tasks that threads and shards share. Any further shards would be empty.
size_t sweep_tasks(const Table& table, const Subset& candidates, int order);

// About how many processor cycles a sweep takes with AVX2. Budgets count this, not seconds, so that
// results repeat.
double sweep_work(const Table& table, const Partition& given, const Subset& candidates, int order);

// The feature subsets that best predict the outcome, conditional on the cells of `given`.
std::vector<Link> sweep(const Table& table, const Partition& given, const Subset& candidates,
                        const SweepSettings& settings);

}  // namespace fsee
