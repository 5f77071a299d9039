// Scores feature pairs from their contingency tables, and keeps the best on a shortlist. Vectorised
// upper bounds on the gain rule out nearly every pair, and the rest get their exact log loss.
#pragma once

#include "fsee/count/partition.hpp"
#include "fsee/count/planes.hpp"
#include "fsee/count/shortlist.hpp"

namespace fsee {

class PairScorer {
 public:
  // Passed to `score` as `place`, to score single added features instead of pairs.
  static constexpr size_t kNoTile = ~size_t{0};

  PairScorer(const Planes& planes, Shortlist shortlist);

  // Prepares to score the subsets that extend `prefix`. `sizes` has the rows in each group of
  // `partition`, for each value in turn of the prefix's last feature if `partition` omits that one.
  void start(const Subset& prefix, const Partition& partition, std::span<const Row> sizes);

  // Scores the `wanted` pairs of 4 features from `place` by 16 of `batch`. Fills `counts.classes`.
  void score(PairCounts counts, size_t place, size_t batch, PairSet wanted);

  Shortlist& shortlist() { return shortlist_; }

 private:
  static constexpr size_t kArities = Table::kMaxNarrowArity + 1;

  float gain_needed(int quarters);
  void set_needed(size_t place, size_t batch);
  PairSet screened(PairCounts& counts, PairSet wanted);
  Loss exact_loss(const PairCounts& counts, size_t t, size_t lane) const;

  const Planes& planes_;
  std::vector<int> halves_;          // twice each feature's `effective_arity`
  std::vector<std::uint8_t> alike_;  // by batch, whether its effective arities are all equal
  Shortlist shortlist_;

  Subset prefix_;
  double prefix_cells_ = 1;
  Loss prefix_loss_ = 0;
  double rows_ = 0;
  std::vector<ClassInCell> classes_;
  std::vector<Row> cell_ends_;

  // Incremented when the shortlist or the prefix changes, to expire cached shortlist thresholds.
  size_t round_ = 0;
  std::array<std::pair<size_t, float>, 4 * kArities * kArities> by_quarters_{};
  size_t needed_for_ = 0;  // the cache key of `needed_`, or 0 if the pairs differ in table size
  PairGains needed_{};

  int coarse_misses_ = 0;
  size_t tiles_ = 0;  // calls of `screened` while the coarse bound was switched off
};

}  // namespace fsee
