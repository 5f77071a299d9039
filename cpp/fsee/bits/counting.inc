// The bodies of the counting kernels; see kernels.inc.

// Transposes by halves, and skips the halves that hold no wanted bit.
template <size_t Width>
FSEE_INLINE void split(const Words* in, size_t bit, size_t first, size_t last, Block* out,
                       size_t stride) {
  if constexpr (Width == 1) {
    if (bit >= first && bit < last) store(out + (bit - first) * stride, in[0]);
  } else {
    constexpr Word kHalf = Width / 2;
    constexpr Word kLow = ~Word{0} / ((Word{1} << kHalf) + 1);
    Words half[kHalf];
    if (bit + kHalf > first) {
      for (size_t i = 0; i < kHalf; ++i) {
        half[i] = (in[i] & kLow) | ((in[i + kHalf] & kLow) << kHalf);
      }
      split<kHalf>(half, bit, first, last, out, stride);
    }
    if (bit + kHalf < last) {
      for (size_t i = 0; i < kHalf; ++i) {
        half[i] = ((in[i] >> kHalf) & kLow) | (in[i + kHalf] & ~kLow);
      }
      split<kHalf>(half, bit + kHalf, first, last, out, stride);
    }
  }
}

FSEE_TARGET void transpose(const Block* source, std::span<const Row> rows, size_t first,
                           size_t last, Block* out, size_t stride) {
  for (size_t at = 0; at < rows.size(); at += kWordBits, ++out) {
    Words batch[kWordBits];
    if (at + kWordBits <= rows.size()) {
#pragma GCC unroll 32
      for (size_t i = 0; i < kWordBits; ++i) batch[i] = load(source + rows[at + i]);
    } else {
      for (size_t i = 0; i < kWordBits; ++i) {
        batch[i] = at + i < rows.size() ? load(source + rows[at + i]) : Words{};
      }
    }
    split<kWordBits>(batch, 0, first, last, out, stride);
  }
}

// Adds two bits to `sum` in every position and returns the carries.
FSEE_INLINE Words carry_save(Words& sum, Words a, Words b) {
  const Words odd = a ^ b;
  const Words carry = (a & b) | (odd & sum);
  sum ^= odd;
  return carry;
}

FSEE_TARGET void count(const Block* words, const Word* mask, size_t mask_stride,
                       std::span<const Row> ends, Row* out, size_t out_stride) {
  constexpr size_t kWordsBeforeOverflow = size_t{4} * 31;  // a byte holds 31 counts of 8
  size_t w = 0;
  for (const size_t end : ends) {
    Words total{};
    Words rest{};
    if (w + 8 <= end) {
      // Harley and Seal's adder tree: one population count serves four words.
      Words ones{};
      Words twos{};
      while (w + 4 <= end) {
        Words fours{};
        for (const size_t stop = std::min(end, w + kWordsBeforeOverflow); w + 4 <= stop; w += 4) {
          const Word* m = mask + w * mask_stride;
          const Words a = carry_save(ones, load(words + w) & m[0],  //
                                     load(words + w + 1) & m[mask_stride]);
          const Words b = carry_save(ones, load(words + w + 2) & m[2 * mask_stride],
                                     load(words + w + 3) & m[3 * mask_stride]);
          fours += count_in_bytes(carry_save(twos, a, b));
        }
        total += sum_bytes(fours) << 2;
      }
      rest = count_in_bytes(ones) + (count_in_bytes(twos) << 1);
    }
    for (; w < end; ++w) rest += count_in_bytes(load(words + w) & mask[w * mask_stride]);
    store(out, total + sum_bytes(rest));
    out += out_stride;
  }
}
