#include "fsee/tsetlin/context_counts.hpp"

#include <algorithm>

namespace fsee {

ContextCounts::ContextCounts(const Samples& samples, std::span<const Row> rows)
    : columns_(samples, rows), with_(ceil_div(samples.features(), kLanes) * kLanes) {
  const size_t words = columns_.all().size();
  planes_.resize(with_.size() / kLanes * words);
  for (size_t f = 0; f < samples.features(); ++f) {
    for (size_t w = 0; w < words; ++w)
      planes_[f / kLanes * words + w].lane[f % kLanes] = columns_.rows_with(f)[w];
  }
}

void ContextCounts::count(std::span<const std::uint32_t> literals) {
  holds_ = columns_.all();
  const size_t words = holds_.size();
  fails_twice_.assign(words, 0);
  for (const size_t literal : literals) {
    const auto with_literal = columns_.rows_with(literal);
    for (size_t w = 0; w < words; ++w) {
      fails_twice_[w] |= ~(holds_[w] | with_literal[w]);
      holds_[w] &= with_literal[w];
    }
  }
  held_ = static_cast<Row>(count_rows(holds_));
  without_.assign(literals.size(), held_);
  for (size_t i = 0; i < literals.size(); ++i) {
    const auto with_literal = columns_.rows_with(literals[i]);
    for (size_t w = 0; w < words; ++w)
      without_[i] += std::popcount(columns_.all()[w] & ~(with_literal[w] | fails_twice_[w]));
  }
  if (held_ == 0) {
    std::ranges::fill(with_, 0);
    return;
  }
  const auto count = kernels().count;
  for (size_t f = 0; f < with_.size(); f += kLanes)
    count(&planes_[f / kLanes * words], holds_, &with_[f]);
}

}  // namespace fsee
