// Scores up to three further features on a partition by AND and population count.
#pragma once

#include "fsee/count/partition.hpp"

namespace fsee {

// The planes of some narrow features with their rows in a partition's order, each group starting
// on a word. One pass over two planes then counts their overlap in every group at once.
class PackedPartition {
 public:
  // Whether counting bits beats scanning rows, for subsets that split each cell `ways` ways.
  static bool pays(const Partition& partition, double ways);

  // `features` are narrow and ascending. All three arguments must outlive the scoring.
  void pack(const Table& table, const Partition& partition, std::span<const int> features);

  // The loss after refining by each feature.
  std::span<const Loss> single_losses();
  // The loss after refining by features[first] and each later feature.
  std::span<const Loss> pair_losses(size_t first);

  // The loss after refining by features[first], which is binary, by features[second], and by each
  // later feature. This keeps the counts of all pairs, so that one pass serves for both values.
  std::span<const Loss> triple_losses(size_t first, size_t second);
  static bool has_room_for_triples(const Partition& partition, double planes);

  // How many of a group's rows have each value of features[feature] but the last.
  std::span<const Row> counts(size_t group, size_t feature) const {
    return {alone_.data() + group * width_ + planes_[feature].start, planes_[feature].count};
  }

 private:
  struct Planes {
    Row start;  // among the packed planes
    Row count;
  };

  using Counts = std::vector<Row>;  // by group, then plane

  const Block* words_of(size_t plane) const { return &words_[plane / kLanes * word_ends_.back()]; }
  void count(const Word* mask, size_t mask_stride, size_t from_plane, Counts& counts) const;
  const Counts& overlap(size_t plane);
  void subtract(const Counts& whole, const Counts& part, size_t from_plane, Counts& rest) const;
  template <class Overlap>
  void add_pair_losses(const Counts& alone, std::span<const Row> sizes, size_t first,
                       Overlap overlap_of);
  void add_losses(const std::vector<Row>& counts, std::span<const Row> sizes, size_t first);
  template <class Lookup>
  void add_binary_losses(const Row* counts, std::span<const Row> sizes, size_t first, Lookup term);
  template <class Lookup>
  void add_term(const Row* counts, Row size, size_t first, Loss sign, Lookup term);

  const Partition* partition_ = nullptr;
  std::vector<Planes> planes_;
  size_t binary_from_ = 0;  // features from here on have one plane each
  size_t width_ = 0;        // packed planes
  bool tabled_ = false;     // every count is in the n ln n table
  std::vector<Block> words_;
  std::vector<Row> word_ends_, sizes_, rest_sizes_, value_sizes_;
  Counts alone_, both_, rest_, cell_total_;
  std::vector<Counts> overlaps_;  // by plane; empty until asked for

  // For triples: the rows with, and without, the first feature's plane.
  std::vector<Row> with_sizes_, without_sizes_;
  Counts without_;
  std::array<Counts, Table::kMaxNarrowArity> all_three_;
  std::vector<Block> masked_;
  std::pair<size_t, size_t> masked_for_;  // the plane, and the batch that it masks
  std::vector<Loss> losses_;
};

}  // namespace fsee
