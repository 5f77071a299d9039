#include "fsee/rules/masked_sums.hpp"

#include <algorithm>
#include <cmath>

namespace fsee {

MaskedSums::MaskedSums(std::span<const double> values)
    : planes_(2 * ceil_div(values.size(), kWordBits)) {
  double largest = 1e-300;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  unit_ = largest / INT16_MAX;
  const size_t words = planes_.size() / 2;
  const std::vector<Row> in_order = numbers_below<Row>(kWordBits);
  const double scale = 1 / unit_;
  for (size_t first = 0; first < words; first += kLanes) {
    // Each lane holds one word's 32 values, which a transposition turns into its bit planes.
    std::array<Block, kWordBits> whole{};
    const auto chunk = values.subspan(first * kWordBits);
    for (size_t i = 0; i < std::min(kBlockBits, chunk.size()); ++i) {
      whole[i % kWordBits].lane[i / kWordBits] =
          static_cast<Word>(static_cast<int>(chunk[i] * scale + std::copysign(0.5, chunk[i])));
    }
    std::array<Block, 2 * kLanes> planes;
    kernels().transpose(whole.data(), in_order, 0, planes.size(), planes.data(), 1);
    for (size_t w = first; w < std::min(first + kLanes, words); ++w) {
      for (size_t bit = 0; bit < planes.size(); ++bit)
        planes_[bit / kLanes * words + w].lane[bit % kLanes] = planes[bit].lane[w - first];
    }
  }
}

double MaskedSums::operator()(std::span<const Word> rows) const {
  std::array<Row, 2 * kLanes> counts{};
  const auto count = kernels().count;
  count(planes_.data(), rows, counts.data());
  count(planes_.data() + rows.size(), rows, counts.data() + kLanes);
  std::int64_t sum = -std::int64_t{counts.back()};  // two's complement
  for (size_t bit = counts.size() - 1; bit-- > 0;) sum = 2 * sum + counts[bit];
  return unit_ * static_cast<double>(sum);
}

}  // namespace fsee
