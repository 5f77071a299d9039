// Splits delimited text into records and cells.
#pragma once

#include <array>
#include <deque>
#include <string>
#include <string_view>

#include "fsee/base/types.hpp"

namespace fsee {

inline constexpr size_t kMaxCellBytes = size_t{1} << 20;
inline constexpr size_t kMaxLineBytes = size_t{1} << 26;

// Lines end in '\n'. A cell in double quotes may hold separators, line ends and doubled quotes.
// Spaces around a cell are dropped. A separator of one space matches any run of spaces and tabs.
class Splitter {
 public:
  // `lines` is the number of the file's lines above `text`.
  Splitter(std::string_view text, std::string separator, size_t lines);

  // Reads the next record, if any. Throws, naming the line, past a size limit or on an open quote.
  bool next();

  // The record's cells, as views of the text. If `owns_cells()`, some last only until `next()`.
  const std::vector<std::string_view>& cells() const { return cells_; }
  bool owns_cells() const { return !unquoted_.empty(); }
  bool blank() const;
  // The number of lines above the current record, and of lines and bytes up to its end.
  size_t lines_above() const { return above_; }
  size_t lines() const { return lines_; }
  size_t position() const { return at_; }

  [[noreturn]] void refuse(std::string_view fault) const;

 private:
  bool is_padding(char c) const { return c == ' ' || (c == '\t' && separator_[0] != '\t'); }
  std::string_view up_to_separator();
  std::string_view quoted();

  std::string_view text_;
  std::string separator_;
  std::array<bool, 256> ends_cell_{};  // for each byte value, whether it may end a cell
  size_t at_ = 0, above_ = 0, lines_;
  std::vector<std::string_view> cells_;
  std::deque<std::string> unquoted_;  // unescaped copies of cells that are not plain slices
};

}  // namespace fsee
