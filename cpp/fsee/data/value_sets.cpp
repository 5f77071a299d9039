#include "fsee/data/value_sets.hpp"

#include <algorithm>

#include "fsee/base/parallel.hpp"

namespace fsee {

std::vector<std::uint32_t> value_sets(std::span<const std::uint8_t> bytes, size_t columns,
                                      bool by_column) {
  require(columns > 0 && bytes.size() % columns == 0, "the bytes do not fill their columns");
  const size_t rows = bytes.size() / columns;
  std::vector<std::uint8_t> highest(columns);
  if (by_column) {
    for (size_t c = 0; c < columns && rows > 0; ++c)
      highest[c] = std::ranges::max(bytes.subspan(c * rows, rows));
  } else {
    for (size_t r = 0; r < rows; ++r) {
      const std::uint8_t* __restrict row = &bytes[r * columns];
      std::uint8_t* __restrict high = highest.data();
      for (size_t c = 0; c < columns; ++c) high[c] = std::max(high[c], row[c]);
    }
  }
  // A column's scan stops once it has shown every value up to its maximum, which is usually soon.
  constexpr int kBits = 32;
  const size_t row_step = by_column ? 1 : columns;
  std::vector<std::uint32_t> sets(columns);
  for (size_t c = 0; c < columns; ++c) {
    if (highest[c] >= kBits) continue;
    checkpoint();
    const std::uint8_t* column = bytes.data() + (by_column ? c * rows : c);
    const std::uint32_t every = ~std::uint32_t{0} >> (kBits - 1 - highest[c]);
    sets[c] = std::uint32_t{1} << highest[c];
    for (size_t r = 0; r < rows && sets[c] != every; ++r)
      sets[c] |= std::uint32_t{1} << column[r * row_step];
  }
  return sets;
}

}  // namespace fsee
