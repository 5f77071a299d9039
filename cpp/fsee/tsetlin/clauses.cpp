#include "fsee/tsetlin/clauses.hpp"

#include <algorithm>
#include <numeric>

#include "fsee/base/parallel.hpp"

namespace fsee {

Samples::Samples(std::span<const std::uint8_t> values, size_t features)
    : features_(features),
      size_(values.size() / std::max<size_t>(features, 1)),
      width_(ceil_div(features, kWordBits)),
      words_(size_ * width_) {
  for (size_t s = 0; s < size_; ++s) {
    for (size_t f = 0; f < features; ++f) {
      words_[s * width_ + f / kWordBits] |= static_cast<Word>(values[s * features + f] != 0)
                                            << (f % kWordBits);
    }
  }
}

void Samples::slice(size_t first, std::vector<Block>& bits) const {
  bits.resize(2 * features_);
  std::array<Row, kWordBits> in_order{};
  std::iota(in_order.begin(), in_order.end(), 0);
  const size_t count = std::min(kBlockBits, size_ - first);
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

Clauses Clauses::from_mask(std::span<const std::uint8_t> include, size_t literals) {
  Clauses clauses;
  for (size_t start = 0; start < include.size(); start += literals) {
    for (std::uint32_t l = 0; l < literals; ++l) {
      if (include[start + l] != 0) clauses.literals.push_back(l);
    }
    clauses.ends.push_back(static_cast<std::uint32_t>(clauses.literals.size()));
  }
  return clauses;
}

void evaluate(const Clauses& clauses, const Samples& samples, std::span<bool> out) {
  std::vector<Block> bits;
  std::vector<Block> holds(clauses.ends.size());
  for (size_t first = 0; first < samples.size(); first += kBlockBits) {
    checkpoint();
    samples.slice(first, bits);
    kernels().conjoin(bits.data(), clauses.literals.data(), clauses.ends, holds.data());
    for (size_t i = 0; i < std::min(kBlockBits, samples.size() - first); ++i) {
      for (size_t c = 0; c < holds.size(); ++c) {
        out[(first + i) * holds.size() + c] =
            ((holds[c].lane[i / kWordBits] >> (i % kWordBits)) & 1) != 0;
      }
    }
  }
}

}  // namespace fsee
