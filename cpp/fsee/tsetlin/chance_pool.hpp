// Fast Bernoulli sampling: geometric gaps between rare events, and pools of pre-drawn bits.
#pragma once

#include <algorithm>
#include <cmath>

#include "fsee/base/random.hpp"
#include "fsee/bits/kernels.hpp"
#include "fsee/tsetlin/constants.hpp"

namespace fsee {

// The trials that fail before the next success: ln(u) / ln(1 - chance), for a uniform u.
class Geometric {
 public:
  explicit Geometric(double chance) : scale_(1 / std::log1p(-chance)) {}

  size_t draw(Random& random) const {
    constexpr double kNever = 1e15;  // a cap, so that the cast to size_t cannot overflow
    return static_cast<size_t>(std::min(std::log(1 - random.uniform()) * scale_, kNever));
  }

 private:
  double scale_;
};

// How many 256-bit blocks hold a clause's literals, if the negated ones start at a word boundary.
inline size_t literal_blocks(size_t features) {
  return ceil_div(2 * ceil_div(features, kWordBits), kLanes);
}

// A pool of Bernoulli bits. Feedback reads a stretch at a random offset, which is far cheaper than
// drawing a number for each literal.
class ChancePool {
 public:
  ChancePool(double chance, size_t features, Random& random)
      : bytes_(tsetlin::kPoolOffsets + literal_blocks(features) * sizeof(Block)) {
    if (chance == 0) return;
    const Geometric gap(chance);
    for (size_t i = gap.draw(random); i / 8 < bytes_.size(); i += 1 + gap.draw(random)) {
      bytes_[i / 8] |= 1 << (i % 8);
    }
  }

  const std::uint8_t* draw(Random& random) const {
    return &bytes_[random.below(tsetlin::kPoolOffsets)];
  }

 private:
  std::vector<std::uint8_t> bytes_;
};

}  // namespace fsee
