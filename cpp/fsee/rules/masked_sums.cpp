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
  for (size_t w = 0; w < words; ++w) {
    const auto chunk =
        values.subspan(w * kWordBits, std::min(kWordBits, values.size() - w * kWordBits));
    std::array<Word, kWordBits> whole{};
    for (size_t i = 0; i < chunk.size(); ++i)
      whole[i] =
          static_cast<Word>(static_cast<int>(chunk[i] / unit_ + std::copysign(0.5, chunk[i])));
    std::array<Word, 2 * kLanes> planes{};
    for (size_t i = 0; i < kWordBits; ++i) {
      for (size_t bit = 0; bit < planes.size(); ++bit) planes[bit] |= ((whole[i] >> bit) & 1) << i;
    }
    std::copy_n(planes.begin(), kLanes, planes_[w].lane.begin());
    std::copy_n(planes.begin() + kLanes, kLanes, planes_[words + w].lane.begin());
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
