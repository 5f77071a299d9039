// Narrow features laid out for counting: in batches, with a bit plane for each value but the
// commonest, whose count follows by subtraction.
#pragma once

#include "fsee/data/table.hpp"

namespace fsee {

// A row keeps up to 32 planes of each lane in one `Batch` of a page, so that any choice of rows can
// be added up, or transposed to lie side by side.
class Planes {
 public:
  struct Range {
    size_t first, count;  // of a batch's planes, which lie in one page
  };

  // `features` keep their order. A feature with fewer values than its batch has some empty planes.
  Planes(const Table& table, Subset features, int threads = 1);

  // By place. The last batch is counted most often, so it is kept full, and the places before
  // `padding()` repeat the first feature.
  const Subset& features() const { return features_; }
  size_t padding() const { return padding_; }
  size_t batches() const { return ranges_.size(); }
  Range of_batch(size_t batch) const { return ranges_[batch]; }
  // The end of the run of batches that share a page with `batch`.
  size_t page_end(size_t batch) const;
  const Batch* page(size_t batch) const { return pages_[ranges_[batch].first / kWordBits].data(); }

 private:
  void fill_page(const Table& table, size_t first_batch);

  Subset features_;
  size_t padding_;
  std::vector<Range> ranges_;
  std::vector<std::vector<Batch>> pages_;
};

// The narrow ones of `features`, in the order that makes a sweep quickest: more values first, then
// fewer rows outside the commonest value, with features of one effective arity together. Earlier
// features split the rows, and later ones are counted.
Subset narrow_in_sweep_order(const Table& table, Subset features);

}  // namespace fsee
