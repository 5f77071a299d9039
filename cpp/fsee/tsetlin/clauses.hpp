// Conjunctions of literals, evaluated on 256 samples an instruction.
#pragma once

#include "fsee/bits/kernels.hpp"

namespace fsee {

// Boolean samples, packed. Literal f is feature f, and literal `features() + f` its negation.
class Samples {
 public:
  // `values` holds one byte a feature, row after row; any but zero is true.
  Samples(std::span<const std::uint8_t> values, size_t features);

  size_t size() const { return size_; }
  size_t features() const { return features_; }
  std::span<const Word> row(size_t sample) const {
    return std::span(words_).subspan(sample * width_, width_);
  }

  // For the 256 samples from `first`, bits[l] gets literal l; sample i is bit i % 32 of lane i
  // / 32.
  void slice(size_t first, std::vector<Block>& bits) const;

 private:
  size_t features_, size_, width_;
  std::vector<Word> words_;
};

struct Clauses {
  std::vector<std::uint32_t> literals;  // of all the clauses, end to end
  std::vector<std::uint32_t> ends;

  // `include` has one byte for each clause and literal.
  static Clauses from_mask(std::span<const std::uint8_t> include, size_t literals);
};

// out[sample * clauses + clause] gets whether the clause holds. An empty clause does.
void evaluate(const Clauses& clauses, const Samples& samples, std::span<bool> out);

}  // namespace fsee
