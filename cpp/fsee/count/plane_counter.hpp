// Counts the last one, two or three features of subsets on bit planes, and has them scored.
// Features are named by their places among the `Planes`.
#pragma once

#include "fsee/base/parallel.hpp"
#include "fsee/count/packed.hpp"
#include "fsee/count/pair_scorer.hpp"

namespace fsee {

class PlaneCounter {
 public:
  PlaneCounter(const Table& table, const Planes& planes, Shortlist shortlist, const Watch* watch)
      : table_(table), planes_(planes), scorer_(planes, std::move(shortlist)), watch_(watch) {}

  // Whether counting bits beats scanning rows for the `last` features, chosen from `from` on.
  bool pays(const Partition& partition, size_t from, size_t last) const;

  // These three score the subsets that extend `prefix`. `partition` is already split by `prefix`.
  void singles(const Subset& prefix, const Partition& partition, size_t from);
  // The pairs whose first feature lies from `from` to before `end`.
  void pairs(const Subset& prefix, const Partition& partition, size_t from, size_t end);
  // The triples whose first feature is at `place`. Rows with its commonest value are not counted:
  // their counts are the kept pair counts of the whole partition, minus those of the other values.
  void triples(Subset prefix, const Partition& partition, size_t place);
  // To be called when the partition of `triples` changes.
  void forget_pairs() { kept_from_ = kNothing; }

  Shortlist& shortlist() { return scorer_.shortlist(); }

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
  PairScorer scorer_;
  const Watch* watch_;
  size_t work_ = 0;  // since the last check for an interrupt
  bool stopped_ = false;

  PackedRows packed_;
  RowGroups selected_;
  std::vector<Row> sizes_, selected_rows_;
  std::vector<Batch> both_, page_margins_;

  PackedRows whole_;
  size_t kept_from_ = kNothing;
  std::vector<Batch> kept_;
  std::vector<size_t> kept_ends_;  // by batch; each ends with its last tile's counts
};

}  // namespace fsee
