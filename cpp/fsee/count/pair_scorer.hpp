// Scores counted pairs for the shortlist. Vectorised upper bounds rule out nearly every pair, and
// the rest get their exact loss.
#pragma once

#include "fsee/count/partition.hpp"
#include "fsee/count/planes.hpp"
#include "fsee/count/shortlist.hpp"

namespace fsee {

class PairScorer {
 public:
  // In place of a tile, for subsets that end in one feature and not in two.
  static constexpr size_t kNoTile = ~size_t{0};

  PairScorer(const Planes& planes, Shortlist shortlist);

  // Starts on the subsets that extend `prefix`. `sizes` counts the rows in each group of
  // `partition`; if a further feature splits the groups, it does so for each value of that feature.
  void start(const Subset& prefix, const Partition& partition, std::span<const Row> sizes);

  // Scores the `wanted` pairs of the tile at `place` and a batch. Fills in the classes of `counts`.
  void score(PairCounts counts, size_t place, size_t batch, PairSet wanted);

  Shortlist& shortlist() { return shortlist_; }

 private:
  static constexpr size_t kArities = Table::kMaxNarrowArity + 1;

  float gain_needed(int quarters);
  void set_needed(size_t place, size_t batch);
  PairSet screened(PairCounts& counts, PairSet wanted);
  Loss exact_loss(const PairCounts& counts, size_t t, size_t lane) const;

  const Planes& planes_;
  std::vector<int> halves_;          // by place, twice the size on the shortlist
  std::vector<std::uint8_t> alike_;  // by batch, whether its features are of one size
  Shortlist shortlist_;

  Subset prefix_;
  double prefix_cells_ = 1;
  Loss prefix_loss_ = 0;
  double rows_ = 0;
  std::vector<ClassInCell> classes_;
  std::vector<Row> cell_ends_;

  // The gains needed to enter the shortlist hold for a round: until it or the prefix changes.
  size_t round_ = 0;
  std::array<std::pair<size_t, float>, 4 * kArities * kArities> by_quarters_{};
  size_t needed_for_ = 0;  // a round and the size of a pair, or 0 if the pairs differ in size
  PairGains needed_{};

  int coarse_misses_ = 0;
  size_t tiles_ = 0;  // screened while the coarse screen was off
};

}  // namespace fsee
