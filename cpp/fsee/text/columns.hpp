// The columns of a delimited file, each held in as few bytes as its cells allow.
#pragma once

#include <unordered_map>

#include "fsee/text/splitter.hpp"

namespace fsee {

// Parses a decimal number, with `decimal` as its point (0 for none). Anything else gives NaN, as do
// likely IDs: numbers with leading zeros, or from 2^53 up, where a double would merge them.
double plain_number(std::string_view cell, char decimal);

// A column stored as one byte a value, until some value needs the type `Wide`.
template <class Wide>
struct Narrowed {
  std::vector<std::uint8_t> bytes;
  std::vector<Wide> wide;  // if not empty, replaces `bytes`
};

struct TextColumn {
  enum class Kind : std::uint8_t {
    kSkipped,
    kNumbers,
    kText,
    kNotNumbers,  // read as numbers until a cell failed to parse; holds nothing
  };
  static constexpr std::uint8_t kMissing = 255;  // in `numbers.bytes`; `numbers.wide` uses NaN

  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  Kind kind = Kind::kSkipped;
  bool has_missing = false;
  Narrowed<double> numbers;
  Narrowed<Row> codes;  // each text cell's code, numbered in order of first appearance
  std::unordered_map<std::string, Row, Hash, std::equal_to<>> levels;
};

struct TextLayout {
  std::string separator;
  std::vector<std::string> header;  // the column names; rows that repeat them are skipped
  char decimal = '.';
  std::vector<std::string> missing;
  size_t lines_above = 0;
};

class TextColumns {
 public:
  // `text` holds the data rows without the header, about `rows` of them, and must outlive this.
  TextColumns(std::string_view text, TextLayout layout, const std::vector<TextColumn::Kind>& kinds,
              size_t rows);

  // Reads about `bytes` more, and returns the position in the text. Skips blank rows, and throws on
  // a row of the wrong width.
  size_t read(size_t bytes);

  size_t rows() const { return rows_; }
  std::vector<TextColumn>& columns() { return columns_; }

 private:
  bool is_missing(std::string_view cell) const;
  void add_number(TextColumn& column, std::string_view cell) const;
  void add_text(TextColumn& column, std::string_view cell) const;
  void add_block();

  TextLayout layout_;
  Splitter splitter_;
  std::vector<TextColumn> columns_;
  // Buffers a few rows' cells, to be stored a column at a time, which keeps wide tables in cache.
  std::vector<std::string_view> block_;
  size_t capacity_, rows_ = 0;
  bool number_is_missing_ = false;  // a missing-value marker is itself a number, such as -999
};

}  // namespace fsee
