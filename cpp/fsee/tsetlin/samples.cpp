#include "fsee/tsetlin/samples.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

namespace fsee {
namespace {

// The multiplication gathers the low bit of each byte in the top byte.
Word pack_eight(const std::uint8_t* values) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, values, sizeof bytes);
  return ((bytes & 0x0101010101010101) * 0x0102040810204080) >> 56;
}

}  // namespace

Samples::Samples(size_t features) : features_(features), width_(ceil_div(features, kWordBits)) {
  require(features >= 1 && features <= kMaxFeatures, "samples need from 1 to 1,000,000 bits");
}

void Samples::append(std::span<const std::uint8_t> values) {
  const size_t added = values.size() / features_;
  require(values.size() % features_ == 0, "the rows do not have the samples' number of bits");
  require(size() + added <= kMaxRows, "fsee takes at most 100,000,000 rows");
  words_.resize(words_.size() + added * width_);
  Word* out = words_.data() + words_.size() - added * width_;
  const size_t whole = features_ / kWordBits;
  for (const auto* row = values.data(); row != values.data() + values.size(); row += features_) {
    for (size_t w = 0; w < whole; ++w) {
      const auto* at = row + w * kWordBits;
      out[w] = pack_eight(at) | pack_eight(at + 8) << 8 | pack_eight(at + 16) << 16 |
               pack_eight(at + 24) << 24;
    }
    Word rest = 0;
    for (size_t f = whole * kWordBits; f < features_; ++f) rest |= (row[f] & 1U) << (f % kWordBits);
    out[width_ - 1] |= rest;
    out += width_;
  }
}

void Samples::slice(size_t first, std::vector<Block>& bits) const {
  bits.resize(2 * features_);
  std::array<Row, kWordBits> in_order{};
  std::iota(in_order.begin(), in_order.end(), 0);
  const size_t count = std::min(kBlockBits, size() - first);
  std::array<Block, kWordBits> batch{};
  for (size_t w = 0; w < width_; ++w) {
    for (size_t i = 0; i < count; ++i) {
      batch[i % kWordBits].lane[i / kWordBits] = words_[(first + i) * width_ + w];
    }
    const size_t used = std::min(kWordBits, features_ - w * kWordBits);
    kernels().transpose(batch.data(), in_order, 0, used, &bits[w * kWordBits], 1);
  }
  for (size_t f = 0; f < features_; ++f) {
    for (size_t j = 0; j < kLanes; ++j) bits[features_ + f].lane[j] = ~bits[f].lane[j];
  }
}

}  // namespace fsee
