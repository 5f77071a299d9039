// SIMD kernels that transpose bit matrices and count set bits, documented in kernels.hpp.

// Transposes a bit matrix by recursive halving, for bits [first, last). `stride` is in vectors.
template <size_t Width, class Vector>
FSEE_INLINE void split(const Vector* in, size_t bit, size_t first, size_t last, void* out,
                       size_t stride) {
  if constexpr (Width == 1) {
    char* const to = static_cast<char*>(out);
    if (bit >= first && bit < last)
      std::memcpy(to + (bit - first) * stride * sizeof *in, in, sizeof *in);
  } else {
    constexpr Word kHalf = Width / 2;
    constexpr Word kLow = ~Word{0} / ((Word{1} << kHalf) + 1);
    Vector half[kHalf];
    if (bit + kHalf > first) {
#pragma GCC unroll 16
      for (size_t i = 0; i < kHalf; ++i)
        half[i] = (in[i] & kLow) | ((in[i + kHalf] << kHalf) & ~kLow);
      split<kHalf>(half, bit, first, last, out, stride);
    }
    if (bit + kHalf < last) {
#pragma GCC unroll 16
      for (size_t i = 0; i < kHalf; ++i)
        half[i] = ((in[i] >> kHalf) & kLow) | (in[i + kHalf] & ~kLow);
      split<kHalf>(half, bit + kHalf, first, last, out, stride);
    }
  }
}

// The body of `transpose` and `transpose_batches`. `Unit` is `Block` or `Batch`.
template <class Vector, class Unit>
FSEE_INLINE void transpose_lanes(const Unit* source, std::span<const Row> rows, size_t first,
                                 size_t last, Unit* out, size_t stride) {
  constexpr size_t kEach = sizeof(Vector) / sizeof(Word);
  constexpr size_t kVectors = sizeof(Unit) / sizeof(Vector);
  for (size_t at = 0; at < rows.size(); at += kWordBits, ++out) {
    // Prefetches the next 32 rows, which lie beyond the reach of out-of-order execution.
    for (size_t i = at + kWordBits; i < std::min(rows.size(), at + 2 * kWordBits); ++i)
      __builtin_prefetch(source + rows[i]);
    for (size_t lane = 0; lane < kVectors * kEach; lane += kEach) {
      Vector in[kWordBits];
      if (at + kWordBits <= rows.size()) {
#pragma GCC unroll 32
        for (size_t i = 0; i < kWordBits; ++i)
          std::memcpy(&in[i], &source[rows[at + i]].lane[lane], sizeof(Vector));
      } else {
#pragma GCC unroll 32
        for (size_t i = 0; i < kWordBits; ++i) {
          std::memcpy(&in[i], &source[rows[std::min(at + i, rows.size() - 1)]].lane[lane],
                      sizeof(Vector));
          in[i] &= at + i < rows.size() ? ~Word{0} : 0;
        }
      }
      split<kWordBits>(in, 0, first, last, &out->lane[lane], stride * kVectors);
    }
  }
}

FSEE_TARGET void transpose(const Block* source, std::span<const Row> rows, size_t first,
                           size_t last, Block* out, size_t stride) {
  transpose_lanes<Words>(source, rows, first, last, out, stride);
}

// Adds two bits to `sum` in every position and returns the carries.
FSEE_INLINE Words carry_save(Words& sum, Words a, Words b) {
  const Words odd = a ^ b;
  const Words carry = (a & b) | (odd & sum);
  sum ^= odd;
  return carry;
}

FSEE_INLINE Words count_all_ones(Words v) {
  if constexpr (kCounter != Counter::kNibbles) return count_ones(v);
  return count_ones(v & 0x0f0f0f0f) + count_ones((v >> 4) & 0x0f0f0f0f);
}

FSEE_TARGET void count(const Block* words, std::span<const Word> mask, Row* out) {
  constexpr size_t kWordsBeforeOverflow = size_t{4} * 31;  // a byte can sum 31 popcounts of 8
  const size_t end = mask.size();
  size_t w = 0;
  Words total{};
  Words rest{};
  if (kCounter != Counter::kLanes && w + 8 <= end) {
    // Harley and Seal's adder tree: one population count serves four words.
    Words ones{};
    Words twos{};
    while (w + 4 <= end) {
      Words fours{};
      for (const size_t stop = std::min(end, w + kWordsBeforeOverflow); w + 4 <= stop; w += 4) {
        const Word* m = &mask[w];
        const Words a = carry_save(ones, load(words + w) & m[0], load(words + w + 1) & m[1]);
        const Words b = carry_save(ones, load(words + w + 2) & m[2], load(words + w + 3) & m[3]);
        fours += count_all_ones(carry_save(twos, a, b));
      }
      total += lane_totals(fours) << 2;
    }
    rest = count_all_ones(ones) + (count_all_ones(twos) << 1);
  }
  for (; w < end; ++w) rest += count_all_ones(load(words + w) & mask[w]);
  store(out, total + lane_totals(rest));
}
