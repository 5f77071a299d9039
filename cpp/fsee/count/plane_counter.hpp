// Counts and scores feature subsets, using bitmaps of rows for their last one to three features. A
// feature's `place` is its index in `Planes::features()`.
#pragma once

#include "fsee/base/parallel.hpp"
#include "fsee/count/packed.hpp"
#include "fsee/count/scorer.hpp"

namespace fsee {

class PlaneCounter {
 public:
  PlaneCounter(const Table& table, const Planes& planes, SubsetScorer& scorer, const Watch* watch)
      : table_(table), planes_(planes), scorer_(scorer), watch_(watch) {}

  // Whether bitmaps beat row scans for a subset's final `last` features, from index `from` on.
  bool pays(const Partition& partition, size_t from, size_t last) const;

  // Scores `prefix` plus each feature from `from` on. `partition` is already split by `prefix`.
  void singles(const Subset& prefix, const Partition& partition, size_t from);
  // Scores `prefix` plus each pair that starts in [from, end). `partition` is split by `prefix`.
  void pairs(const Subset& prefix, const Partition& partition, size_t from, size_t end);
  // Scores `prefix` plus each triple whose first feature has index `place`. Counts for that
  // feature's commonest value are the cached pair counts minus the counts for its other values.
  void triples(Subset prefix, const Partition& partition, size_t place);
  // Drops the cached pair counts. Call it before passing `triples` a different partition.
  void forget_pairs() { kept_from_ = kNothing; }

 private:
  static constexpr size_t kNothing = ~size_t{0};

  size_t features() const { return planes_.features().size(); }
  size_t planes_at(size_t place) const { return table_.arity(planes_.features()[place]) - 1; }
  size_t pair_entries(size_t place, size_t batch) const;
  PairSet pairs_between(size_t place, size_t batch, size_t from, size_t end) const;
  PairCounts counts_of(size_t place, size_t batch) const;
  void start(const Subset& prefix, const Partition& partition);
  bool goes_on(size_t work);

  void pairs_by_rows(const RowGroups& groups, size_t from, size_t end);
  bool tile_is_wasted(const Partition& partition, size_t from, size_t last) const;
  double tile_passes(size_t from) const;
  void keep_pairs(const Partition& partition, size_t place);

  const Table& table_;
  const Planes& planes_;
  SubsetScorer& scorer_;
  const Watch* watch_;
  size_t work_ = 0;  // words counted since the last check for an interrupt
  bool stopped_ = false;

  PackedRows packed_;
  RowGroups selected_;
  std::vector<Row> sizes_, selected_rows_;
  std::vector<Batch> both_, page_margins_;

  PackedRows whole_;
  size_t kept_from_ = kNothing;
  std::vector<Batch> kept_;
  std::vector<size_t> kept_ends_;  // where each batch's pair counts end in `kept_`
};

}  // namespace fsee
