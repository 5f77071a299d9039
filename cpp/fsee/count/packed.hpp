// Bit planes (a bitmap of rows per feature value), with rows sorted into groups that each start on
// a word. One pass over two planes then counts their overlap in every group at once.
#pragma once

#include "fsee/count/partition.hpp"
#include "fsee/count/planes.hpp"

namespace fsee {

// Row numbers, split into consecutive groups. A group may be empty.
struct RowGroups {
  RowGroups() = default;
  explicit RowGroups(const Partition& partition);

  size_t size() const { return ends.size(); }
  std::span<const Row> operator[](size_t group) const {
    const Row first = group == 0 ? 0 : ends[group - 1];
    return rows.subspan(first, ends[group] - first);
  }

  std::span<const Row> rows;
  std::vector<Row> ends;
};

class PackedRows {
 public:
  // Transposes feature batches [first, end) to bitmaps. Keeps views of `planes` and of the rows.
  void pack(const Planes& planes, const RowGroups& groups, size_t first, size_t end);

  // Appends to `into`, group by group, the rows set in indicator bitmap `plane` of the feature at
  // index `place`. `storage` holds the row numbers that `into` views.
  void select(size_t place, size_t plane, std::vector<Row>& storage, RowGroups& into) const;

  // Splits each row group of `whole` by the `parts` indicator bitmaps of the feature at `place`,
  // for batches from `first` on. It clears other rows' bits in copies, to avoid a transposition.
  void mask(const PackedRows& whole, size_t place, size_t parts, size_t first);

  // Appends each group's marginal counts for the splitting feature's commonest value: those of
  // `whole` minus its `parts` packed here. `whole` must start at this one's first batch or earlier.
  void add_rest(const PackedRows& whole, size_t parts);

  // Writes the joint counts of the 4 features from `place` with a batch, as `PairCounts::both`.
  void count_pairs(size_t place, size_t batch, Batch* both) const;

  // The rows set in each indicator bitmap of 16 features, counted by group, `stride()` apart.
  const Batch* margins(size_t batch) const { return margins_.data() + offset(batch); }
  Row margin(size_t group, size_t place, size_t plane) const {
    return margins(place / kBatchFeatures)[group * width_ + plane].lane[place % kBatchFeatures];
  }
  size_t stride() const { return width_; }
  size_t words() const { return word_ends_.empty() ? 0 : word_ends_.back(); }

 private:
  size_t offset(size_t batch) const { return planes_->of_batch(batch).first - first_plane_; }
  const Batch* words_of(size_t batch, size_t plane) const {
    return words_.data() + (offset(batch) + plane) * words();
  }

  const Planes* planes_ = nullptr;
  RowGroups groups_;
  size_t first_plane_ = 0, width_ = 0;
  std::vector<Row> word_ends_;
  Aligned<Batch> words_, margins_;
};

// A mask of the lanes of a 16-feature batch whose feature positions lie in [from, end).
Word lanes_between(size_t batch, size_t from, size_t end);

// Makes room for `size`, and never shrinks, so that scratch space is cleared only once.
auto* room_for(size_t size, auto& scratch) {
  if (scratch.size() < size) scratch.resize(size);
  return scratch.data();
}

}  // namespace fsee
