// Counts, for one clause at a time, the rows on which it holds with a literal added or removed.
#pragma once

#include "fsee/tsetlin/bit_columns.hpp"

namespace fsee {

class ContextCounts {
 public:
  ContextCounts(const Samples& samples, std::span<const Row> rows);

  void count(std::span<const std::uint32_t> literals);

  // Row counts for the clause last given to `count`: `held` where it holds, `with[f]` where it
  // holds and feature f is set, and `without[i]` where it would hold without its i-th literal.
  Row held() const { return held_; }
  std::span<const Row> with() const { return with_; }
  std::span<const Row> without() const { return without_; }

 private:
  BitColumns columns_;
  std::vector<Block> planes_;  // eight features side by side, as `Kernels::count` reads them
  RowSet holds_, fails_twice_;
  Row held_ = 0;
  std::vector<Row> with_, without_;
};

}  // namespace fsee
