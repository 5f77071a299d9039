// Features of up to 16 values, laid out for counting in batches of 16 features. Each value but the
// commonest, whose count follows by subtraction, has a bit plane: one indicator bit a row.
#pragma once

#include "fsee/base/aligned.hpp"
#include "fsee/data/table.hpp"

namespace fsee {

// The features' indicator bits, row by row. A page has one `Batch` a row, with up to 32 bits in
// each lane, so that any choice of rows can be summed, or transposed into bitmaps.
class Planes {
 public:
  struct Range {
    size_t first, count;  // the range of a batch's bit planes, which all lie in one page
  };

  // Keeps the order of `features`. Each gets as many indicator bits as the widest in its batch.
  Planes(const Table& table, Subset features, int threads = 1);

  // The features in layout order, after `padding()` copies of the first. Padding at the front keeps
  // the last batch of 16, which is counted most often, full.
  const Subset& features() const { return features_; }
  size_t padding() const { return padding_; }
  size_t batches() const { return ranges_.size(); }
  Range of_batch(size_t batch) const { return ranges_[batch]; }
  // The plane that counts `value` of the feature at `place`. That of its commonest value follows
  // its batch's planes.
  size_t plane_of(const Table& table, size_t place, size_t value) const;
  // The first batch that is stored on a later page than `batch`, or `batches()` if none is.
  size_t page_end(size_t batch) const;
  const Batch* page(size_t batch) const { return pages_[ranges_[batch].first / kWordBits].data(); }

 private:
  void fill_page(const Table& table, size_t first_batch);

  Subset features_;
  size_t padding_;
  std::vector<Range> ranges_;
  std::vector<Aligned<Batch>> pages_;
};

// The `features` of up to 16 values, in the quickest order for scoring subsets: more values first,
// then fewer rows outside the commonest value, with equal effective arities together. Earlier
// features split the rows, and later ones are counted.
Subset narrow_in_sweep_order(const Table& table, Subset features);

}  // namespace fsee
