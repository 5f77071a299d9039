// Counts, for one clause at a time, the rows on which it holds with a literal added or removed.
#pragma once

#include "fsee/tsetlin/bit_columns.hpp"

namespace fsee {

class ContextCounts {
 public:
  ContextCounts(const Samples& samples, std::span<const Row> rows);

  void count(std::span<const std::uint32_t> literals);

  // `held` counts the rows on which the clause holds, `with[f]` the held rows that have feature f,
  // and `without[i]` the rows on which all literals but the i-th hold.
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
