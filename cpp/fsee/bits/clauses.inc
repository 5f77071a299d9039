// The Tsetlin machine's SIMD kernels, documented in kernels.hpp.

FSEE_TARGET void conjoin(const Block* bits, const std::uint32_t* literals,
                         std::span<const std::uint32_t> ends, Block* out) {
  size_t at = 0;
  for (const size_t end : ends) {
    Words holds = ~Words{};
    for (; at < end; ++at) holds &= load(bits + literals[at]);
    store(out++, holds);
  }
}

FSEE_TARGET void vote(const Block* holds, std::span<const std::int32_t> weights, Block* sums) {
  constexpr size_t kAtOnce = 8;  // the number of vote sums that fit in registers
  for (size_t first = 0; first < kWordBits; first += kAtOnce) {
    Words total[kAtOnce] = {};
    for (size_t c = 0; c < weights.size(); ++c) {
      const Words bits = load(holds + c) << (kWordBits - kAtOnce - first);
#pragma GCC unroll 8
      for (size_t b = 0; b < kAtOnce; ++b) {
        const auto everywhere = Words(Integers(bits << (kAtOnce - 1 - b)) >> 31);
        total[b] += everywhere & static_cast<Word>(weights[c]);
      }
    }
    for (size_t b = 0; b < kAtOnce; ++b) store(sums + first + b, load(sums + first + b) + total[b]);
  }
}

FSEE_INLINE std::uint64_t word_pair(const Block& block, size_t first) {
  return block.lane[first / kWordBits] | std::uint64_t{block.lane[first / kWordBits + 1]}
                                             << kWordBits;
}

// These two take `Count` vectors of each row, which then stay in registers.
template <size_t Count>
FSEE_INLINE void spread_part(const Block& holds, const float* weights, size_t width, float* sums) {
  Floats row[Count];
  for (size_t v = 0; v < Count; ++v) row[v] = Floats(load(weights + v * kLanes));
  for (size_t first = 0; first < kBlockBits; first += 2 * kWordBits) {
    for (std::uint64_t bits = word_pair(holds, first); bits != 0; bits &= bits - 1) {
      float* const to = sums + (first + std::countr_zero(bits)) * width;
      for (size_t v = 0; v < Count; ++v)
        store(to + v * kLanes, Words(Floats(load(to + v * kLanes)) + row[v]));
    }
  }
}

template <size_t Count>
FSEE_INLINE void gather_part(const Block& holds, const float* rows, size_t width, float* sums) {
  Floats total[Count] = {};
  for (size_t first = 0; first < kBlockBits; first += 2 * kWordBits) {
    Floats part[Count] = {};  // apart from `total`, so that the words' additions overlap
    for (std::uint64_t bits = word_pair(holds, first); bits != 0; bits &= bits - 1) {
      const float* const from = rows + (first + std::countr_zero(bits)) * width;
      for (size_t v = 0; v < Count; ++v) part[v] += Floats(load(from + v * kLanes));
    }
    for (size_t v = 0; v < Count; ++v) total[v] += part[v];
  }
  for (size_t v = 0; v < Count; ++v) store(sums + v * kLanes, Words(total[v]));
}

FSEE_TARGET void spread_rows(std::span<const Block> holds, const float* weights, size_t width,
                             float* sums) {
  for (const Block& block : holds) {
    size_t at = 0;
    for (; at + 2 * kLanes <= width; at += 2 * kLanes)
      spread_part<2>(block, weights + at, width, sums + at);
    if (at < width) spread_part<1>(block, weights + at, width, sums + at);
    weights += width;
  }
}

FSEE_TARGET void gather_rows(std::span<const Block> holds, const float* rows, size_t width,
                             float* sums) {
  for (const Block& block : holds) {
    size_t at = 0;
    for (; at + 2 * kLanes <= width; at += 2 * kLanes)
      gather_part<2>(block, rows + at, width, sums + at);
    if (at < width) gather_part<1>(block, rows + at, width, sums + at);
    sums += width;
  }
}

FSEE_TARGET void falsify(const Block* includers, std::span<const Word> sample, Block& once,
                         Block& twice) {
  Words one{};
  Words two{};
  for (const Word values : sample) {
#pragma GCC unroll 16
    for (size_t f = 0; f < kWordBits; f += 2, includers += 4) {
      const Words a = load(includers + ((values >> f) & 1));
      const Words b = load(includers + 2 + ((values >> (f + 1)) & 1));
      two |= (a & b) | (one & (a | b));
      one |= a | b;
    }
  }
  store(&once, one);
  store(&twice, two);
}

FSEE_TARGET bool nudge(Block* automata, const Feedback& feedback, std::span<Block> crossed) {
  Words any{};
  for (size_t b = 0; b < crossed.size(); ++b, automata += kStateBits) {
    const Words rise = load(feedback.rise + b);
    const Words pruned = load(feedback.pruned + b);
    const Words chosen = load(feedback.may_fall + b) & load(feedback.chance + b * sizeof(Block));
    const Words down = (chosen | pruned) & ~rise;
    Words carry = (rise & ~pruned) | down;
    Words flips[kStateBits];
#pragma GCC unroll 8
    for (size_t bit = 0; bit < kStateBits; ++bit) {
      flips[bit] = carry;
      carry &= load(automata + bit) ^ down;
    }
    // A carry out of the top bit means that the automaton's counter is saturated, so it stays.
#pragma GCC unroll 8
    for (size_t bit = 0; bit < kStateBits; ++bit) {
      store(automata + bit, load(automata + bit) ^ (flips[bit] & ~carry));
    }
    store(&crossed[b], flips[kStateBits - 1] & ~carry);
    any |= flips[kStateBits - 1] & ~carry;
  }
  Word folded = 0;
  for (size_t j = 0; j < kLanes; ++j) folded |= any[j];
  return folded != 0;
}

// Where a step is due, the depth moves by one, and by one more on a fall: so by -1, 0, 1 or 2.
template <size_t Bits>
FSEE_INLINE void observe_on(Block* states, const Observation& seen, std::span<Block> pruned) {
  const auto everywhere = [](int bit) { return static_cast<Word>(-(bit & 1)); };
  const int top = (1 << Bits) - seen.states;
  const int middle = top + seen.states / 2;
  const Words outcome = Words{} + everywhere(static_cast<int>(seen.outcome));
  const Block* const literals = seen.literals;
  const std::uint8_t* const falls = seen.falls;
  for (size_t b = 0; b < pruned.size(); ++b, states += Bits + 1) {
    const Words second = load(states);
    const Words due = second | load(literals + b);
    const Words fall = load(falls + b * sizeof(Block));
    const Words rises = second ^ outcome;
    store(states, second ^ due);
    Words depth[Bits];
    Words below_top{};
#pragma GCC unroll 16
    for (size_t bit = 0; bit < Bits; ++bit) {
      depth[bit] = load(states + 1 + bit);
      below_top |= depth[bit] ^ everywhere(top >> bit);
    }
    Words carry = due & ~fall & (below_top | ~rises);
#pragma GCC unroll 16
    for (size_t bit = 0; bit < Bits; ++bit) {
      const Words next = carry & (depth[bit] ^ rises);
      depth[bit] ^= carry;
      carry = bit == 0 ? next | (due & fall & ~rises) : next;
    }
    Words past_middle = ~Words{};
#pragma GCC unroll 16
    for (size_t bit = 0; bit < Bits; ++bit) {
      const Words set = depth[bit] | carry;  // a carry out of the counter stops at the bottom
      store(states + 1 + bit, set);
      past_middle = (set & past_middle) | ((set | past_middle) & ~everywhere(middle >> bit));
    }
    store(&pruned[b], past_middle);
  }
}

FSEE_TARGET void observe(Block* states, const Observation& seen, std::span<Block> pruned) {
  switch (depth_bits(seen.states)) {
    case 8:
      return observe_on<8>(states, seen, pruned);
    case 12:
      return observe_on<12>(states, seen, pruned);
    default:
      return observe_on<15>(states, seen, pruned);
  }
}
