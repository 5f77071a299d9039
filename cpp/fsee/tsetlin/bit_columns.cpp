#include "fsee/tsetlin/bit_columns.hpp"

#include <algorithm>

#include "fsee/base/parallel.hpp"

namespace fsee {

size_t count_rows(std::span<const Word> rows) {
  return sum_of<size_t>(rows, [](Word word) { return std::popcount(word); });
}

BitColumns::BitColumns(const Samples& samples, std::span<const Row> rows)
    : features_(samples.features()),
      all_(ceil_div(rows.size(), kWordBits), ~Word{0}),
      words_(2 * features_ * all_.size()) {
  if (rows.size() % kWordBits != 0) all_.back() >>= kWordBits - rows.size() % kWordBits;
  std::vector<Block> slice(features_);
  for (size_t first = 0; first < all_.size(); first += kLanes) {
    checkpoint();
    const auto rest = rows.subspan(first * kWordBits);
    samples.transpose(rest.first(std::min(kBlockBits, rest.size())), slice.data());
    for (size_t f = 0; f < features_; ++f) {
      for (size_t w = first; w < std::min(first + kLanes, all_.size()); ++w) {
        words_[f * all_.size() + w] = slice[f].lane[w - first];
        words_[(features_ + f) * all_.size() + w] = ~slice[f].lane[w - first] & all_[w];
      }
    }
  }
}

void BitColumns::intersect(RowSet& rows, size_t literal) const {
  std::ranges::transform(rows, rows_with(literal), rows.begin(), std::bit_and());
}

RowSet BitColumns::rows_with_all(std::span<const std::uint32_t> literals) const {
  RowSet rows = all_;
  for (const size_t literal : literals) intersect(rows, literal);
  return rows;
}

}  // namespace fsee
