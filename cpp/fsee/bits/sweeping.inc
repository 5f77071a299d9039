// SIMD kernels that count contingency tables for 16 features at once, documented in kernels.hpp.

constexpr size_t kParts = kBatchFeatures / kWidth;  // the number of SIMD vectors in a `Batch`

FSEE_INLINE Lanes& part_of(Batch& batch, size_t part) {
  return reinterpret_cast<Lanes*>(&batch)[part];
}

FSEE_INLINE const Lanes& part_of(const Batch& batch, size_t part) {
  return reinterpret_cast<const Lanes*>(&batch)[part];
}

FSEE_TARGET void transpose_batches(const Batch* source, std::span<const Row> rows, size_t first,
                                   size_t last, Batch* out, size_t stride) {
  transpose_lanes<Lanes>(source, rows, first, last, out, stride);
}

FSEE_TARGET size_t select_rows(std::span<const Row> rows, const Word* mask, Row* out) {
  Row* next = out;
  size_t at = 0;
  for (; at + kWordBits <= rows.size(); at += kWordBits, mask += kBatchFeatures) {
    for (size_t from = 0; from < kWordBits; from += kWidth) {
      const Word bits = (*mask >> from) & ((1U << kWidth) - 1);
      Lanes chosen;
      std::memcpy(&chosen, &rows[at + from], sizeof chosen);
      chosen = compress(chosen, bits);
      std::memcpy(next, &chosen, sizeof chosen);
      next += __builtin_popcount(bits);
    }
  }
  for (Word bits = at < rows.size() ? *mask : 0; bits != 0; bits &= bits - 1)
    *next++ = rows[at + __builtin_ctz(bits)];
  return next - out;
}

FSEE_TARGET void mask_words(std::span<const Batch> words, const Word* mask, Batch* out) {
  for (size_t w = 0; w < words.size(); ++w) {
    for (size_t p = 0; p < kParts; ++p)
      part_of(out[w], p) = part_of(words[w], p) & mask[w * kBatchFeatures];
  }
}

// Adds to `sums`, for each mask, the number of set bits that it shares with each lane of `words`.
template <size_t Masks, size_t Parts>
FSEE_INLINE void add_overlaps(const Word* masks, const Lanes* words, Lanes (&sums)[Masks][Parts]) {
  if constexpr (kCounter == Counter::kNibbles) {
    constexpr Word kLow = 0x0f0f0f0f;
    for (const int shift : {0, 4}) {
      Lanes nibbles[Parts];
      for (size_t p = 0; p < Parts; ++p) nibbles[p] = (words[p] >> shift) & kLow;
#pragma GCC unroll 4
      for (size_t t = 0; t < Masks; ++t) {
        const Lanes mask = (Lanes{} + masks[t]) >> shift;
        for (size_t p = 0; p < Parts; ++p)
          sums[t][p] = in_register(sums[t][p] + count_ones(nibbles[p] & mask));
      }
    }
  } else {
#pragma GCC unroll 4
    for (size_t t = 0; t < Masks; ++t) {
      for (size_t p = 0; p < Parts; ++p) sums[t][p] += count_ones(words[p] & masks[t]);
    }
  }
}

template <size_t Masks, size_t Parts>
FSEE_INLINE void count_runs(const Word* masks, size_t mask_stride, const Batch* words, size_t part,
                            std::span<const Row> ends, Batch* out, size_t out_stride) {
  // A byte-wide counter can sum 31 popcounts of 8 before it overflows.
  constexpr size_t kWordsAtOnce = kCounter == Counter::kLanes ? kMaxRows : 31;
  size_t w = 0;
  for (const size_t end : ends) {
    bool first = true;
    do {
      Lanes sums[Masks][Parts] = {};
      for (const size_t stop = std::min(end, w + kWordsAtOnce); w < stop; ++w)
        add_overlaps(masks + w * mask_stride, &part_of(words[w], part), sums);
#pragma GCC unroll 4
      for (size_t t = 0; t < Masks; ++t) {
        for (size_t p = 0; p < Parts; ++p) {
          Lanes& total = part_of(out[t], part + p);
          total = first ? lane_totals(sums[t][p]) : total + lane_totals(sums[t][p]);
        }
      }
      first = false;
    } while (w < end);
    out += out_stride;
  }
}

FSEE_TARGET void count_batch(const Batch* words, std::span<const Row> ends, Batch* out,
                             size_t out_stride) {
  const Word everything = ~Word{0};
  count_runs<1, kParts>(&everything, 0, words, 0, ends, out, out_stride);
}

FSEE_TARGET void count_tile(const Word* tile, const Batch* words, Word lanes,
                            std::span<const Row> ends, Batch* out, size_t out_stride) {
  const size_t first = std::countr_zero(lanes) / kWidth;
  if (kParts > 1 && first == (std::bit_width(lanes) - 1) / kWidth) {
    count_runs<kTileFeatures, 1>(tile, kBatchFeatures, words, first, ends, out, out_stride);
  } else {
    count_runs<kTileFeatures, kParts>(tile, kBatchFeatures, words, 0, ends, out, out_stride);
  }
}

FSEE_TARGET void subtract_parts(const Batch* whole, size_t size, size_t parts, Batch* counts) {
  for (size_t i = 0; i < size; ++i) {
    for (size_t p = 0; p < kParts; ++p) {
      Lanes rest = part_of(whole[i], p);
      for (size_t k = 0; k < parts; ++k) rest -= part_of(counts[k * size + i], p);
      part_of(counts[parts * size + i], p) = rest;
    }
  }
}

// Adds 2^Levels inputs to bit-sliced counters, and returns the carry out of the top slice.
template <size_t Levels, class Inputs>
FSEE_INLINE Lanes add_tree(Lanes* counters, const Inputs& inputs, size_t first) {
  if constexpr (Levels == 0) {
    return inputs[first];
  } else {
    const Lanes a = add_tree<Levels - 1>(counters, inputs, first);
    const Lanes b = add_tree<Levels - 1>(counters, inputs, first + (1 << (Levels - 1)));
    return carry_save(counters[Levels - 1], a, b);
  }
}

struct PageRows {
  const Lanes* part;  // one SIMD vector of row 0; later rows are `kParts` vectors apart
  const Row* rows;
  FSEE_INLINE const Lanes* at(size_t i) const { return part + rows[i] * kParts; }
  FSEE_INLINE Lanes operator[](size_t i) const { return *at(i); }
};

// A view of `PageRows` that reads as zeros from index `count` on.
struct LastRows {
  const PageRows& all;
  size_t count;
  FSEE_INLINE Lanes operator[](size_t i) const {
    static constexpr Batch kZeros;
    const Lanes* const choice[] = {&part_of(kZeros, 0), all.at(std::min(i, count - 1))};
    return *choice[i < count ? 1 : 0];
  }
};

constexpr size_t kTree = 16;

// Counts the set bits at each position over up to 256 rows, into the bit-sliced counters `bits`.
FSEE_INLINE void add_up(const PageRows& rows, size_t count, Lanes (&bits)[16]) {
  Lanes low[4] = {bits[0], bits[1], bits[2], bits[3]};
  Lanes carries[kTree];
  size_t made = 0;
  for (; (made + 1) * kTree <= count; ++made) carries[made] = add_tree<4>(low, rows, made * kTree);
  if (made * kTree < count) {
    carries[made] = add_tree<4>(low, LastRows{rows, count}, made * kTree);
    ++made;
  }
  for (; made < kTree; ++made) carries[made] = Lanes{};
  for (size_t level = 0; level < 4; ++level) bits[level] = low[level];
  Lanes carry = add_tree<4>(bits + 4, carries, 0);
  for (size_t level = 8; level < 16; ++level) {
    bits[level] ^= carry;
    carry &= ~bits[level];
  }
}

FSEE_TARGET void count_rows(const Batch* page, std::span<const Row> rows, Batch* out,
                            size_t stride) {
  Lanes bits[kParts][16] = {};
  // A row's SIMD vectors share a cache line, so all are counted for 256 rows before moving on.
  for (size_t at = 0; at < rows.size(); at += kTree * kTree) {
    for (size_t part = 0; part < kParts; ++part)
      add_up({&part_of(*page, part), &rows[at]}, std::min(kTree * kTree, rows.size() - at),
             bits[part]);
  }
  for (size_t part = 0; part < kParts; ++part) {
    // Transposes the bit-sliced counters, so that each 16-bit half of a lane holds one count.
    Lanes counts[16];
    split<16>(bits[part], 0, 0, 16, counts, 1);
#pragma GCC unroll 16
    for (size_t plane = 0; plane < 16; ++plane) {
      part_of(out[plane * stride], part) = counts[plane] & 0xffff;
      part_of(out[(plane + 16) * stride], part) = counts[plane] >> 16;
    }
  }
}
