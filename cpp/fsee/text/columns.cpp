#include "fsee/text/columns.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <functional>

namespace fsee {
namespace {

constexpr size_t kBlockRows = 16;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// Parses up to 15 digits, and gives NaN for anything else. The digits and their power of ten are
// exact in a double, so one division rounds correctly.
inline double short_number(std::string_view cell, char decimal) {
  static constexpr std::array kTens{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
  if (cell.size() > kTens.size()) return NAN;
  std::int64_t digits = 0;
  const auto take_digits = [&] {
    for (; !cell.empty() && is_digit(cell[0]); cell.remove_prefix(1))
      digits = digits * 10 + (cell[0] - '0');
  };
  take_digits();
  if (cell.empty()) return static_cast<double>(digits);
  if (cell[0] != decimal || decimal == 0 || cell.size() == 1) return NAN;
  cell.remove_prefix(1);
  const double scale = kTens[cell.size()];
  take_digits();
  return cell.empty() ? static_cast<double>(digits) / scale : NAN;
}

double parsed(std::string_view text) {
#ifdef __cpp_lib_to_chars
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return NAN;
#else  // before macOS 26, from_chars takes no doubles
  // strtod would also take hexadecimal, and the locale's decimal mark.
  if (text.find_first_not_of("0123456789.eE+-") != std::string_view::npos) return NAN;
  const std::string ended(text);
  char* end = nullptr;
  const double value = std::strtod(ended.c_str(), &end);
  if (*end != 0) return NAN;
#endif
  return value;
}

template <class Wide>
void widen(Narrowed<Wide>& values, size_t capacity) {
  values.wide.reserve(capacity);
  values.wide.assign(values.bytes.begin(), values.bytes.end());
  values.bytes = std::vector<std::uint8_t>();
}

}  // namespace

double plain_number(std::string_view cell, char decimal) {
  if (cell.empty()) return NAN;
  const int negative = cell[0] == '-';
  // The sign is computed without a branch, which would often be mispredicted.
  const double sign = 1 - 2 * negative;
  cell.remove_prefix(negative + (cell[0] == '+'));
  if (cell.empty() || (!is_digit(cell[0]) && cell[0] != decimal)) return NAN;
  if (cell.size() > 1 && is_digit(cell[1]) && cell[0] == '0') return NAN;  // an ID, like 007
  if (const double value = short_number(cell, decimal); !std::isnan(value)) return sign * value;
  std::array<char, 64> pointed;
  if (decimal != '.') {
    if (cell.size() > pointed.size() || cell.find('.') != std::string_view::npos) return NAN;
    std::ranges::replace_copy(cell, pointed.begin(), decimal == 0 ? '.' : decimal, '.');
    cell = {pointed.data(), cell.size()};
  }
  const double value = parsed(cell);
  return value < 0x1p53 ? sign * value : NAN;
}

TextColumns::TextColumns(std::string_view text, TextLayout layout,
                         const std::vector<TextColumn::Kind>& kinds, size_t rows)
    : layout_(std::move(layout)),
      splitter_(text, layout_.separator, layout_.lines_above),
      columns_(kinds.size()),
      capacity_(rows) {
  for (size_t c = 0; c < kinds.size(); ++c) {
    columns_[c].kind = kinds[c];
    if (kinds[c] == TextColumn::Kind::kNumbers) columns_[c].numbers.bytes.reserve(rows);
    if (kinds[c] == TextColumn::Kind::kText) columns_[c].codes.bytes.reserve(rows);
  }
  for (const std::string& mark : layout_.missing)
    number_is_missing_ |= !std::isnan(plain_number(mark, layout_.decimal));
}

bool TextColumns::is_missing(std::string_view cell) const {
  return std::ranges::find(layout_.missing, cell) != layout_.missing.end();
}

inline void TextColumns::add_number(TextColumn& column, std::string_view cell) const {
  Narrowed<double>& numbers = column.numbers;
  if (cell.size() == 1 && is_digit(cell[0]) && numbers.wide.empty() && !number_is_missing_) {
    return numbers.bytes.push_back(cell[0] - '0');  // fast path for a single digit
  }
  double value = plain_number(cell, layout_.decimal);
  if ((std::isnan(value) || number_is_missing_) && is_missing(cell)) {
    column.has_missing = true;
    if (numbers.wide.empty()) return numbers.bytes.push_back(TextColumn::kMissing);
    value = NAN;
  } else if (std::isnan(value)) {
    column = {.kind = TextColumn::Kind::kNotNumbers};
    return;
  }
  if (numbers.wide.empty()) {
    if (value >= 0 && value < TextColumn::kMissing && value == static_cast<int>(value)) {
      return numbers.bytes.push_back(static_cast<std::uint8_t>(value));
    }
    widen(numbers, capacity_);
    std::ranges::replace(numbers.wide, TextColumn::kMissing, NAN);
  }
  numbers.wide.push_back(value);
}

void TextColumns::add_text(TextColumn& column, std::string_view cell) const {
  auto level = column.levels.find(cell);
  if (level == column.levels.end()) level = column.levels.emplace(cell, column.levels.size()).first;
  Narrowed<Row>& codes = column.codes;
  if (codes.wide.empty()) {
    if (level->second <= UINT8_MAX) return codes.bytes.push_back(level->second);
    widen(codes, capacity_);
  }
  codes.wide.push_back(level->second);
}

void TextColumns::add_block() {
  const size_t width = columns_.size();
  for (size_t c = 0; c < width; ++c) {
    TextColumn& column = columns_[c];
    for (size_t i = c; i < block_.size(); i += width) {
      if (column.kind == TextColumn::Kind::kNumbers) add_number(column, block_[i]);
      if (column.kind == TextColumn::Kind::kText) add_text(column, block_[i]);
    }
  }
  block_.clear();
}

size_t TextColumns::read(size_t bytes) {
  const size_t stop = splitter_.position() + bytes;
  const size_t width = columns_.size();
  const auto& header = layout_.header;
  while (splitter_.position() < stop && splitter_.next()) {
    const auto& cells = splitter_.cells();
    const auto filled_from = [&](size_t first) {
      return !std::all_of(cells.begin() + first, cells.end(),
                          std::mem_fn(&std::string_view::empty));
    };
    const bool is_header = !header.empty() && cells.size() >= header.size() &&
                           std::equal(header.begin(), header.end(), cells.begin()) &&
                           !filled_from(header.size());
    if (is_header || splitter_.blank()) continue;
    if (cells.size() < width || filled_from(width)) {
      splitter_.refuse("has " + std::to_string(cells.size()) +
                       (cells.size() == 1 ? " cell" : " cells") + ", but the table has " +
                       std::to_string(width) +
                       "; correct it, or give --separator, --skip or --skip-footer");
    }
    require(++rows_ <= kMaxRows, "The file is past the limit of 100,000,000 rows.");
    block_.insert(block_.end(), cells.begin(), cells.begin() + width);
    if (block_.size() == kBlockRows * width || splitter_.owns_cells()) add_block();
  }
  add_block();
  return splitter_.position();
}

}  // namespace fsee
