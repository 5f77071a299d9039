#include "fsee/tsetlin/samples.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <utility>

#include "fsee/base/parallel.hpp"
#include "fsee/tsetlin/constants.hpp"

namespace fsee {
namespace {

using tsetlin::kTileRows;

// Packs the low bits of eight bytes into one byte. The multiplication gathers them in the top byte.
Word pack_eight(const std::uint8_t* values) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, values, sizeof bytes);
  return ((bytes & 0x0101010101010101) * 0x0102040810204080) >> 56;
}

void pack_row(const std::uint8_t* row, size_t bits, Word* out) {
  const size_t whole = bits / kWordBits;
  for (size_t w = 0; w < whole; ++w) {
    const auto* at = row + w * kWordBits;
    out[w] = pack_eight(at) | pack_eight(at + 8) << 8 | pack_eight(at + 16) << 16 |
             pack_eight(at + 24) << 24;
  }
  Word rest = 0;
  for (size_t f = whole * kWordBits; f < bits; ++f) rest |= (row[f] & 1U) << (f % kWordBits);
  if (bits % kWordBits != 0) out[whole] = rest;
}

// Packs rows of 0/1 codes, one bit for each code. Returns false on meeting a code above 1.
template <class T>
bool pack_plain(const T* row, size_t rows, size_t bits, Word* out) {
  std::vector<std::uint8_t> narrowed(sizeof(T) > 1 ? bits : 0);
  for (size_t r = 0; r < rows; ++r, row += bits, out += ceil_div(bits, kWordBits)) {
    T any = 0;
    for (size_t f = 0; f < bits; ++f) any |= row[f];
    if (any > 1) return false;
    if constexpr (sizeof(T) > 1) {
      std::copy_n(row, bits, narrowed.begin());
      pack_row(narrowed.data(), bits, out);
    } else {
      pack_row(row, bits, out);
    }
  }
  return true;
}

template <class T>
void pack_ranges(CodeMatrix<T> matrix, size_t first, size_t rows, const BitRanges& bits,
                 Word* out) {
  const size_t count = bits.columns.size();
  const size_t width = ceil_div(count, kWordBits);
  std::array<T, kTileRows> gathered{};
  int gathered_column = -1;  // cached, since consecutive bits usually read the same column
  for (size_t w = 0; w < width; ++w) {
    std::array<Word, kTileRows> words{};
    for (size_t i = w * kWordBits; i < std::min(count, (w + 1) * kWordBits); ++i) {
      const int column = bits.columns[i];
      if (!matrix.by_column && std::exchange(gathered_column, column) != column) {
        const T* top = matrix.codes + first * matrix.columns + column;
        for (size_t r = 0; r < rows; ++r) gathered[r] = top[r * matrix.columns];
      }
      const T* codes =
          matrix.by_column ? matrix.codes + column * matrix.rows + first : gathered.data();
      if (bits.lows[i] > bits.highs[i]) continue;
      const Code low = bits.lows[i];
      const auto span = static_cast<Code>(bits.highs[i] - low);
      for (size_t r = 0; r < rows; ++r) {
        words[r] |= static_cast<Word>(static_cast<Code>(codes[r] - low) <= span) << (i % kWordBits);
      }
    }
    for (size_t r = 0; r < rows; ++r) out[r * width + w] = words[r];
  }
}

}  // namespace

Samples::Samples(size_t features) : features_(features), width_(ceil_div(features, kWordBits)) {
  require(features >= 1 && features <= kMaxFeatures, "samples need from 1 to 1,000,000 bits");
}

Word* Samples::add_rows(size_t count) {
  require(size() + count <= kMaxRows, "fsee takes at most 100,000,000 rows");
  words_.resize(words_.size() + count * width_);
  return words_.data() + words_.size() - count * width_;
}

void Samples::append(std::span<const std::uint8_t> values) {
  require(values.size() % features_ == 0, "the rows do not have the samples' number of bits");
  const size_t added = values.size() / features_;
  Word* out = add_rows(added);
  for (size_t r = 0; r < added; ++r) pack_row(&values[r * features_], features_, out + r * width_);
}

template <class T>
void Samples::append_codes(CodeMatrix<T> matrix, const BitRanges& bits, int threads) {
  require(bits.columns.size() == features_ && bits.lows.size() == features_ &&
              bits.highs.size() == features_,
          "each bit needs a column, a low and a high");
  bool plain = !matrix.by_column && matrix.columns == features_;
  for (size_t i = 0; i < features_; ++i) {
    require(bits.columns[i] >= 0 && std::cmp_less(bits.columns[i], matrix.columns),
            "a bit reads a column that the codes lack");
    plain = plain && std::cmp_equal(bits.columns[i], i) && bits.lows[i] == 1 && bits.highs[i] >= 1;
  }
  Word* const words = add_rows(matrix.rows);
  parallel_for(ceil_div(matrix.rows, kTileRows), threads, [&](size_t tile, int) {
    const size_t first = tile * kTileRows;
    const size_t rows = std::min(kTileRows, matrix.rows - first);
    Word* const out = words + first * width_;
    if (plain && pack_plain(matrix.codes + first * features_, rows, features_, out)) return;
    pack_ranges(matrix, first, rows, bits, out);
  });
}

template void Samples::append_codes(CodeMatrix<std::uint8_t>, const BitRanges&, int);
template void Samples::append_codes(CodeMatrix<Code>, const BitRanges&, int);

Samples Samples::take(std::span<const Row> rows) const {
  Samples some(features_);
  Word* out = some.add_rows(rows.size());
  for (const Row each : rows) {
    require(each < size(), "there is no such sample");
    out = std::ranges::copy(row(each), out).out;
  }
  return some;
}

void Samples::transpose(std::span<const Row> rows, Block* out) const {
  std::array<Row, kWordBits> in_order{};
  std::iota(in_order.begin(), in_order.end(), 0);
  std::array<Block, kWordBits> batch{};
  for (size_t w = 0; w < width_; ++w) {
    for (size_t i = 0; i < rows.size(); ++i) {
      batch[i % kWordBits].lane[i / kWordBits] = words_[rows[i] * width_ + w];
    }
    const size_t used = std::min(kWordBits, features_ - w * kWordBits);
    kernels().transpose(batch.data(), in_order, 0, used, out + w * kWordBits, 1);
  }
}

void Samples::slice(size_t first, std::vector<Block>& bits) const {
  bits.resize(2 * features_);
  std::array<Row, kBlockBits> rows{};
  std::iota(rows.begin(), rows.end(), static_cast<Row>(first));
  transpose(std::span(rows).first(std::min(kBlockBits, size() - first)), bits.data());
  for (size_t f = 0; f < features_; ++f) {
    for (size_t j = 0; j < kLanes; ++j) bits[features_ + f].lane[j] = ~bits[f].lane[j];
  }
}

}  // namespace fsee
