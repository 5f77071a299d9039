// Binarises a table's columns into a Tsetlin machine's input bits.
#pragma once

#include "fsee/data/strided.hpp"
#include "fsee/tsetlin/examples.hpp"

namespace fsee {

struct CodedColumn {
  int index;
  int levels;        // the number of codes, without the missing one
  bool is_category;  // if false, the codes are ordered
  bool is_cut;       // the column is binned already, so every bin edge gets a bit
  bool has_missing;  // a missing cell has the code `levels`
};

// Bit i is set when lows[i] <= the code in columns[i] <= highs[i].
class BitLayout {
 public:
  // An ordered column is cut at every code or, given `examples`, at cuts learned from those rows.
  BitLayout() = default;
  BitLayout(const Examples& examples, std::uint64_t seed);

  std::vector<int> columns;
  std::vector<Code> lows, highs;

  // Adds thermometer bits for ordered values, one-hot bits for categories, and a bit for missing.
  // `codes` holds the column's code in each row, and T is uint8 or uint16.
  template <class T>
  void add(const CodedColumn& column, Strided<T> codes);

 private:
  Outcome outcome_{};
  WeightedRows sample_;
  std::vector<double> values_;  // a real target's z-scores on the rows of `sample_`
};

}  // namespace fsee
