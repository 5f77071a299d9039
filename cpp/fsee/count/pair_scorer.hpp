// Scores feature pairs from their contingency tables, and keeps the best on a shortlist. Vectorised
// upper bounds on the gain rule out nearly every pair, and the rest get their exact log loss.
#pragma once

#include "fsee/count/planes.hpp"
#include "fsee/count/scorer.hpp"

namespace fsee {

class alignas(128) PairScorer final : public SubsetScorer {  // threads must not share a cache line
 public:
  PairScorer(const Table& table, const Planes& planes, Shortlist empty);

  void start(const Subset& prefix, const Partition& partition, std::span<const Row> sizes) override;
  void score(PairCounts counts, size_t place, size_t batch, PairSet wanted) override;
  void scan(const Subset& prefix, const Partition& partition, int feature) override;

 private:
  static constexpr size_t kArities = Table::kMaxNarrowArity + 1;

  float gain_needed(int quarters);
  void set_needed(size_t place, size_t batch);
  PairSet screened(PairCounts& counts, PairSet wanted);
  Loss exact_loss(const PairCounts& counts, size_t t, size_t lane) const;

  const Table& table_;
  const Planes& planes_;
  std::vector<int> halves_;          // twice each feature's `effective_arity`
  std::vector<std::uint8_t> alike_;  // by batch, whether its effective arities are all equal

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

  struct Record {
    int miss_cost = 0;
    size_t skipped = 0;
  };
  std::array<Record, 2> records_{};  // of the coarse and the quick bound
};

}  // namespace fsee
