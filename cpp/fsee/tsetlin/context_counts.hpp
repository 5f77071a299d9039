// For one clause at a time, the rows on which each literal's context holds.
#pragma once

#include "fsee/tsetlin/bit_columns.hpp"

namespace fsee {

class ContextCounts {
 public:
  ContextCounts(const Samples& samples, std::span<const Row> rows);

  void count(std::span<const std::uint32_t> literals);

  // The rows on which the clause holds; for each feature, those of them that have it; and for each
  // of the clause's literals, the rows on which all the others hold.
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
