#include "fsee/data/table.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"

namespace fsee {

namespace {

constexpr size_t kFeaturesAtOnce = 32;  // 32 codes fill one cache line of a row
constexpr size_t kTurned = 8;
using Eight [[gnu::vector_size(2 * kTurned)]] = Code;

// Turns 8 rows of 8 codes into columns. Interleaving the two halves thrice is a transposition.
void turn(const Code* rows, size_t width, std::vector<Code>* columns, size_t at) {
  std::array<Eight, kTurned> from{};
  for (size_t r = 0; r < kTurned; ++r) std::memcpy(&from[r], rows + r * width, sizeof(Eight));
  for (int round = 0; round < 3; ++round) {
    std::array<Eight, kTurned> to{};
    for (size_t r = 0; r < kTurned / 2; ++r) {
      to[2 * r] = __builtin_shufflevector(from[r], from[r + 4], 0, 8, 1, 9, 2, 10, 3, 11);
      to[2 * r + 1] = __builtin_shufflevector(from[r], from[r + 4], 4, 12, 5, 13, 6, 14, 7, 15);
    }
    from = to;
  }
  for (size_t f = 0; f < kTurned; ++f) std::memcpy(&columns[f][at], &from[f], sizeof(Eight));
}

// Counts set bits. std::popcount is a slow library call unless the build assumes the instruction.
Row ones_in(Word word) {
  word -= (word >> 1) & 0x55555555;
  word = (word & 0x33333333) + ((word >> 2) & 0x33333333);
  return ((word + (word >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

// A mask of which of 32 consecutive codes equal `value`.
Word matches(const Code* codes, Code value) {
  constexpr Eight kBits{1, 2, 4, 8, 16, 32, 64, 128};
  std::array<Eight, 4> bits{};
  std::memcpy(bits.data(), codes, sizeof bits);
  for (Eight& eight : bits) eight = Eight(eight == value) & kBits;
  const auto low = std::bit_cast<std::array<std::uint64_t, 2>>(bits[0] | bits[1] << 8);
  const auto high = std::bit_cast<std::array<std::uint64_t, 2>>(bits[2] | bits[3] << 8);
  // The multiplication sums the four 16-bit fields into the top 16 bits.
  const auto folded = [](const auto& halves) {
    return static_cast<Word>((halves[0] | halves[1]) * 0x0001'0001'0001'0001 >> 48);
  };
  return folded(low) | folded(high) << 16;
}

// Each feature's highest code. Short rows are taken several at a time, to fill the vectors.
std::vector<Code> highest_codes(std::span<const Code> rows, size_t width) {
  std::vector<Code> highest(
      std::min(rows.size(), width * ceil_div(kFeaturesAtOnce * kTurned, width)));
  for (size_t first = 0; first < rows.size(); first += highest.size()) {
    const size_t count = std::min(highest.size(), rows.size() - first);
    for (size_t i = 0; i < count; ++i) highest[i] = std::max(highest[i], rows[first + i]);
  }
  for (size_t i = highest.size(); i-- > width;)
    highest[i - width] = std::max(highest[i - width], highest[i]);
  highest.resize(width);
  return highest;
}

}  // namespace

void require_outcome(Outcome outcome, size_t rows) {
  require(outcome.codes.size() == rows, "each row needs one outcome");
  Code highest = 0;
  for (const Code code : outcome.codes) highest = std::max(highest, code);
  require(highest < outcome.classes && outcome.classes <= kMaxArity,
          "an outcome is not one of the classes");
}

Table::Table(std::vector<int> arities) : arities_(std::move(arities)) {
  require(!arities_.empty(), "a table needs at least one feature");
  require_arities(arities_);
  columns_.resize(features());
  bits_.resize(features());
  for (const int arity : arities_) frequencies_.emplace_back(arity <= kMaxNarrowArity ? arity : 0);
}

Table Table::of_columns(std::vector<std::vector<Code>> columns, std::vector<int> arities,
                        int threads) {
  Table table(std::move(arities));
  require(columns.size() == table.features(), "each feature needs one column");
  table.rows_ = columns[0].size();
  table.columns_ = std::move(columns);
  parallel_for(table.features(), threads, [&](size_t feature, int) {
    require_outcome(table.outcome(static_cast<int>(feature)), table.rows_);
    table.set_bits(static_cast<int>(feature), 0);
  });
  return table;
}

void Table::set_bits(int feature, size_t from_row) {
  std::vector<Row>& frequencies = frequencies_[feature];
  const size_t values = frequencies.size();
  if (values == 0) return;
  const std::vector<Code>& column = columns_[feature];
  std::vector<Word>& bits = bits_[feature];
  bits.resize(ceil_div(column.size(), kWordBits) * values);
  for (size_t row = from_row; row < column.size();) {
    Word* const words = &bits[row / kWordBits * values];
    if (row % kWordBits != 0 || row + kWordBits > column.size()) {
      words[column[row]] |= Word{1} << row % kWordBits;
      ++frequencies[column[row++]];
      continue;
    }
    words[0] = ~Word{0}, frequencies[0] += kWordBits;
    for (size_t value = 1; value < values; ++value) {
      words[0] ^= words[value] = matches(&column[row], value);
      const Row ones = ones_in(words[value]);
      frequencies[value] += ones, frequencies[0] -= ones;
    }
    row += kWordBits;
  }
}

void Table::reserve(size_t rows) {
  require(rows <= kMaxRows, "fsee takes at most 100,000,000 rows");
  for (auto& column : columns_) column.reserve(rows);
  for (size_t f = 0; f < features(); ++f)
    bits_[f].reserve(ceil_div(rows, kWordBits) * frequencies_[f].size());
}

void Table::append(std::span<const Code> codes) {
  const size_t width = features();
  const size_t added = codes.size() / width;
  require(values_.empty(), "a table that keeps values takes no more rows");
  require(codes.size() % width == 0, "the rows do not have the table's number of features");
  require(rows_ + added <= kMaxRows, "fsee takes at most 100,000,000 rows");
  if (added > 0) require_state(highest_codes(codes, width), arities_);

  for (size_t first = 0; first < width; first += kFeaturesAtOnce) {
    const size_t last = std::min(width, first + kFeaturesAtOnce);
    for (size_t f = first; f < last; ++f) columns_[f].resize(rows_ + added);
    for (size_t r = 0; r < added; r += kTurned) {
      size_t f = first;
      for (; f + kTurned <= last && r + kTurned <= added; f += kTurned)
        turn(&codes[r * width + f], width, &columns_[f], rows_ + r);
      for (; f < last; ++f) {
        for (size_t row = r; row < std::min(added, r + kTurned); ++row)
          columns_[f][rows_ + row] = codes[row * width + f];
      }
    }
    for (size_t f = first; f < last; ++f) set_bits(static_cast<int>(f), rows_);
  }
  rows_ += added;
}

void Table::keep_values(int feature, Strided<double> values) {
  require_features({feature}, features());
  require(values.size == rows_, "each row needs one value");
  values_[feature] = values;
}

void Table::keep_levels(int feature, std::vector<double> levels) {
  require_features({feature}, features());
  levels_[feature] = std::move(levels);
}

std::span<const double> Table::levels(int feature) const {
  const auto found = levels_.find(feature);
  return found == levels_.end() ? std::span<const double>() : found->second;
}

std::optional<Strided<double>> Table::values(int feature) const {
  require_features({feature}, features());
  const auto found = values_.find(feature);
  return found == values_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::int64_t> contingency(const Table& table, const Subset& features,
                                      double memory_budget) {
  require_features(features, table.features());
  const double cells = cell_count(features, table.arities());
  require_memory(cells * sizeof(std::int64_t), memory_budget, "the contingency table");
  std::vector<std::int64_t> counts(static_cast<size_t>(cells));
  for (size_t r = 0; r < table.rows(); ++r) {
    ++counts[cell_of(features, table.arities(), table.row(r))];
  }
  return counts;
}

}  // namespace fsee
