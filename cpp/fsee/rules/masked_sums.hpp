// Sums of one real column over many sets of rows, by counting bits.
#pragma once

#include "fsee/tsetlin/bit_columns.hpp"

namespace fsee {

// Values are rounded to 16 bits, and a sum is the weighted count of each bit's plane.
class MaskedSums {
 public:
  explicit MaskedSums(std::span<const double> values);

  double operator()(std::span<const Word> rows) const;

 private:
  std::vector<Block> planes_;  // the low byte's for all words, then the high byte's
  double unit_;
};

}  // namespace fsee
