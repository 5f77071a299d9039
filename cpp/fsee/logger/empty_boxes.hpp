// Finds bands of one column, and boxes of two, that hold no marked row though many were expected.
#pragma once

#include <optional>

#include "fsee/fitted_q/feature_map.hpp"

namespace fsee {

// A box: a closed interval of each input. A row with a missing value is outside the box.
struct Box {
  Subset inputs;
  std::vector<double> lows, highs;
};

// Which rows are marked, and how likely each was to be. Every member is indexed by row.
struct Expectations {
  std::vector<bool> marked;    // the rows that a box may not hold
  std::vector<float> chances;  // each row's probability of being marked
  std::vector<bool> covered;   // rows already dealt with, which add nothing to a box's score
};

// Each value's quantile bin, out of `bins`. Ties share a bin, and a missing value gets `bins`.
std::vector<Code> rank_bins(std::span<const double> values, size_t bins);

class EmptyBoxes {
 public:
  EmptyBoxes() = default;
  // Keeps a reference to `values`.
  EmptyBoxes(const InputValues& values, const Subset& inputs);

  // Of the boxes significantly empty at level `alpha`, the one with most uncovered expected marks.
  std::optional<Box> best(const Expectations& rows, double alpha) const;

 private:
  struct Column {
    int input;
    const std::vector<double>* values;
    std::vector<Row> sorted;  // the rows that have a value
    std::vector<Code> bins;   // by row
  };
  struct Found {
    double worth = 0;
    Box box;
  };

  static void try_bands(const Column& column, const Expectations& rows, double least, Found& found);
  static void try_boxes(const Column& first, const Column& second, const Expectations& rows,
                        double least, Found& found);

  std::vector<Column> columns_;
};

}  // namespace fsee
