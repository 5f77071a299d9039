// Binning: where to cut a column of numbers, and the code of each value.
#pragma once

#include "fsee/data/table.hpp"

namespace fsee {

// Ascending cut points. T is double, int64 or uint64, so that big integers stay exact.
template <class T>
class Edges {
 public:
  // With `right`, a bin includes its upper edge; otherwise it includes its lower edge.
  Edges(std::vector<T> edges, bool right);

  int bins() const { return static_cast<int>(edges_.size()) + 1; }
  // Writes each value's bin. NaN gets the code `bins()`.
  void code(Strided<T> values, std::span<Code> out) const;

 private:
  std::vector<T> edges_;
  bool right_;
};

// Bins each value by its own cut points: those of value i are edges[ends[i - 1]..ends[i]).
std::vector<Code> bin_each(std::span<const double> values, std::span<const double> edges,
                           std::span<const std::int64_t> ends, bool right);

// Where a bin edge may lie: in [values[first], values[last + 1]) of the sorted distinct values.
struct Cut {
  size_t first, last;
  bool operator==(const Cut&) const = default;
};

// Cuts ascending distinct values, which occur `counts` times, into bins of similar size. A value
// with a bin's worth of rows gets its own bin, and its cuts are listed first. The runs between such
// values share the remaining bins; many runs can make over `bins` in all. Two cuts may overlap.
std::vector<Cut> quantile_cuts(std::span<const std::int64_t> counts, int bins);

// Real numbers binned into codes, to be the outcome of a G test.
struct Levels {
  std::vector<Code> codes;
  int count = 1;
  bool distinct = true;  // whether each code stands for a single value, not a range

  Outcome outcome() const { return {codes, count}; }
};

// One level for each distinct value if there are at most `bins`, else those of `quantile_cuts`.
// No value may be NaN.
Levels levels_of(std::span<const double> values, int bins);

}  // namespace fsee
