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

FSEE_TARGET void observe(std::uint16_t* states, const Observation& seen, std::span<Block> pruned) {
  constexpr int kHalfBits = 16;
  const Shorts bottom = Shorts{} + static_cast<std::int16_t>(seen.states - 1);
  const Shorts middle = Shorts{} + static_cast<std::int16_t>(seen.states / 2);
  const Shorts outcome = Shorts{} + static_cast<std::int16_t>(seen.outcome);
  for (size_t b = 0; b < pruned.size(); ++b) {
    const auto literals = Halves(load(seen.literals + b));
    const auto falls = Halves(load(seen.falls + b * sizeof(Block)));
    Halves prunes{};
#pragma GCC unroll 16
    for (int bit = 0; bit < kHalfBits; ++bit, states += kHalfBits) {
      const auto state = Halves(load(states));
      const auto second = Shorts(state & 1);
      const Shorts due = Shorts{} - (second | Shorts((literals >> bit) & 1));
      const Shorts move = 1 - 2 * (outcome ^ second) + Shorts((falls >> bit) & 1);
      Shorts depth = Shorts(state >> 1) + (move & due);
      depth = depth < 0 ? Shorts{} : depth;
      depth = depth > bottom ? bottom : depth;
      store(states, Words((Halves(depth) << 1) | Halves(second ^ (due & 1))));
      prunes |= (Halves(depth >= middle) & 1) << bit;
    }
    store(&pruned[b], Words(prunes));
  }
}
