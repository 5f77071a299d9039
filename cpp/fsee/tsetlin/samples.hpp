// Boolean samples, packed.
#pragma once

#include "fsee/bits/kernels.hpp"

namespace fsee {

// Literal f is feature f, and literal `features() + f` its negation.
class Samples {
 public:
  explicit Samples(size_t features);

  // `values` holds one byte a feature, 0 or 1, row after row.
  void append(std::span<const std::uint8_t> values);

  size_t size() const { return words_.size() / width_; }
  size_t features() const { return features_; }
  std::span<const Word> row(size_t sample) const {
    return std::span(words_).subspan(sample * width_, width_);
  }

  // bits[l] gets literal l of the 256 samples from `first`.
  void slice(size_t first, std::vector<Block>& bits) const;

 private:
  size_t features_, width_;
  std::vector<Word> words_;
};

}  // namespace fsee
