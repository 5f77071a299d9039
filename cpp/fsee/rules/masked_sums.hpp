// Sums one real column over many sets of rows. Values are rounded to 16-bit integers, so that a sum
// is a weighted popcount of 16 bit planes.
#pragma once

#include "fsee/tsetlin/bit_columns.hpp"

namespace fsee {

class MaskedSums {
 public:
  explicit MaskedSums(std::span<const double> values);

  double operator()(std::span<const Word> rows) const;

 private:
  std::vector<Block> planes_;  // the bit planes of the values' low bytes, then of their high bytes
  double unit_;
};

}  // namespace fsee
