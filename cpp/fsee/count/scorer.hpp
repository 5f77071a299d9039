// What a sweep does with the subsets that it counts: scores them, and keeps the best.
#pragma once

#include "fsee/count/partition.hpp"
#include "fsee/count/shortlist.hpp"

namespace fsee {

class SubsetScorer {
 public:
  // Passed to `score` as `place`, to score single added features instead of pairs.
  static constexpr size_t kNoTile = ~size_t{0};

  explicit SubsetScorer(Shortlist shortlist) : shortlist_(std::move(shortlist)) {}
  SubsetScorer(const SubsetScorer&) = delete;
  SubsetScorer& operator=(const SubsetScorer&) = delete;
  virtual ~SubsetScorer() = default;

  // Prepares to score the subsets that extend `prefix`. `sizes` has the rows in each group of
  // `partition`, for each value in turn of the prefix's last feature if `partition` omits that one.
  virtual void start(const Subset& prefix, const Partition& partition,
                     std::span<const Row> sizes) = 0;

  // Scores the `wanted` pairs of 4 features from `place` by 16 of `batch`, after the last `start`.
  virtual void score(PairCounts counts, size_t place, size_t batch, PairSet wanted) = 0;

  // Scores `prefix` plus `feature` from the rows. `partition` is already split by `prefix`.
  virtual void scan(const Subset& prefix, const Partition& partition, int feature) = 0;

  Shortlist& shortlist() { return shortlist_; }

 private:
  Shortlist shortlist_;
};

}  // namespace fsee
