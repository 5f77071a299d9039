// Bands of one column, and boxes of two, that hold none of some rows though many were expected.
#pragma once

#include <optional>

#include "fsee/fitted_q/feature_map.hpp"

namespace fsee {

// Its ends are inside it, and a missing value is not.
struct Box {
  Subset inputs;
  std::vector<double> lows, highs;
};

// Each is by row.
struct Expectations {
  std::vector<bool> marked;    // the rows that a box may not hold
  std::vector<float> chances;  // of being marked
  std::vector<bool> covered;   // the rows that count towards a box's evidence, but not its worth
};

// Each value's bin, of so many with about equal counts. Ties share one, and `bins` is for missing.
std::vector<Code> rank_bins(std::span<const double> values, size_t bins);

class EmptyBoxes {
 public:
  EmptyBoxes() = default;
  // Keeps a reference to `values`.
  EmptyBoxes(const InputValues& values, const Subset& inputs);

  // The one that is worth most, among those that chance would leave empty less often than `alpha`.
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
