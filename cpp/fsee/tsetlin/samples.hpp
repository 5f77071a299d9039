// Boolean samples, packed one bit per feature.
#pragma once

#include "fsee/bits/kernels.hpp"

namespace fsee {

// Bit i is set when lows[i] <= the code in columns[i] <= highs[i].
struct BitRanges {
  std::span<const int> columns;
  std::span<const Code> lows, highs;
};

// A matrix of integer codes, in row-major order or, if `by_column`, column-major.
template <class T>
struct CodeMatrix {
  const T* codes;
  size_t rows, columns;
  bool by_column;
};

// Rows of packed Boolean features. Literal f is feature f, and `features() + f` its negation.
class Samples {
 public:
  explicit Samples(size_t features);

  // Appends samples from `values`, a row-major matrix of bytes that are 0 or 1.
  void append(std::span<const std::uint8_t> values);
  // Appends a sample for each row of `matrix`, encoded by `bits`. T is uint8 or uint16.
  template <class T>
  void append_codes(CodeMatrix<T> matrix, const BitRanges& bits, int threads);

  Samples take(std::span<const Row> rows) const;

  size_t size() const { return words_.size() / width_; }
  size_t features() const { return features_; }
  std::span<const Word> row(size_t sample) const {
    return std::span(words_).subspan(sample * width_, width_);
  }

  // bits[l] gets literal l of the 256 samples from `first`.
  void slice(size_t first, std::vector<Block>& bits) const;
  // out[f] gets feature f of up to 256 `rows`, and zeros after them.
  void transpose(std::span<const Row> rows, Block* out) const;

 private:
  Word* add_rows(size_t count);

  size_t features_, width_;
  std::vector<Word> words_;
};

}  // namespace fsee
