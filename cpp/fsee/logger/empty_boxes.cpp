#include "fsee/logger/empty_boxes.hpp"

#include <algorithm>
#include <cmath>

#include "fsee/base/parallel.hpp"
#include "fsee/data/runs.hpp"
#include "fsee/logger/constants.hpp"
#include "fsee/terms/response.hpp"

namespace fsee {
namespace {

constexpr size_t kBins = logger::kBoxBins;

struct Tally {
  double marked = 0, evidence = 0, worth = 0;  // marks seen, expected, and expected if uncovered

  void add(const Expectations& rows, Row row) {
    marked += rows.marked[row] ? 1 : 0, evidence += rows.chances[row];
    worth += rows.covered[row] ? 0 : rows.chances[row];
  }
  void add(const Tally& other) {
    marked += other.marked, evidence += other.evidence, worth += other.worth;
  }
};

using Grid = std::array<std::array<Tally, kBins + 1>, kBins + 1>;
using Ends = std::array<std::array<size_t, 2>, 2>;  // the first and last bin along each column

// The rectangle with no marks, and at least `least` expected, that has the most expected marks in
// uncovered rows. It must beat `worth`, which is updated.
std::optional<Ends> best_rectangle(const Grid& grid, double least, double& worth) {
  std::optional<Ends> best;
  for (size_t top = 0; top < kBins; ++top) {
    std::array<Tally, kBins> strip{};
    for (size_t bottom = top; bottom < kBins; ++bottom) {
      Tally run;
      for (size_t right = 0, left = 0; right < kBins; ++right) {
        strip[right].add(grid[bottom][right]);
        run.add(strip[right]);
        if (run.marked > 0) run = {}, left = right + 1;
        if (run.evidence >= least && run.worth > worth)
          worth = run.worth, best = Ends{{{top, bottom}, {left, right}}};
      }
    }
  }
  return best;
}

std::vector<Row> sorted_rows(std::span<const double> values) {
  return sorted_by(rows_up_to(values.size()), [&](Row row) { return values[row]; });
}

std::vector<Code> bins_along(std::span<const Row> sorted, std::span<const double> values,
                             size_t bins) {
  std::vector<Code> found(values.size(), static_cast<Code>(bins));
  const auto value_of = [&](Row row) { return values[row]; };
  for_each_run(sorted, value_of, [&](const TiedRun& run) {
    const size_t rank = run.end - run.rows.size();
    for (const Row row : run.rows) found[row] = static_cast<Code>(rank * bins / sorted.size());
  });
  return found;
}

}  // namespace

std::vector<Code> rank_bins(std::span<const double> values, size_t bins) {
  return bins_along(sorted_rows(values), values, bins);
}

EmptyBoxes::EmptyBoxes(const InputValues& values, const Subset& inputs) {
  for (const int input : inputs) {
    Column& column =
        columns_.emplace_back(Column{input, &values.at(input), sorted_rows(values.at(input))});
    column.bins = bins_along(column.sorted, *column.values, kBins);
  }
}

void EmptyBoxes::try_bands(const Column& column, const Expectations& rows, double least,
                           Found& found) {
  const auto value_of = [&](Row row) { return (*column.values)[row]; };
  Tally band;
  double low = -INFINITY;
  const auto close = [&](double high) {
    if (band.evidence >= least && band.worth > found.worth)
      found = {band.worth, {{column.input}, {low}, {high}}};
    band = {};
  };
  for_each_run(column.sorted, value_of, [&](const TiedRun& run) {
    Tally tied;
    for (const Row row : run.rows) tied.add(rows, row);
    if (tied.marked == 0) return band.add(tied);
    close(std::nextafter(run.value, -INFINITY));
    low = std::nextafter(run.value, INFINITY);
  });
  close(INFINITY);
}

void EmptyBoxes::try_boxes(const Column& first, const Column& second, const Expectations& rows,
                           double least, Found& found) {
  Grid grid{};
  for (Row row = 0; row < first.bins.size(); ++row)
    grid[first.bins[row]][second.bins[row]].add(rows, row);
  const std::optional<Ends> ends = best_rectangle(grid, least, found.worth);
  if (!ends) return;
  // Grows the box from grid lines to the data: along each column in turn, both sides move out until
  // they would take in a marked row.
  Box& box = found.box;
  box = {{first.input, second.input}, {-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
  for (size_t side = 0; side < 2; ++side) {
    const Column& column = side == 0 ? first : second;
    const auto faces = [&](Row row) {
      if (side == 0) return (*ends)[1][0] <= second.bins[row] && second.bins[row] <= (*ends)[1][1];
      return box.lows[0] <= (*first.values)[row] && (*first.values)[row] <= box.highs[0];
    };
    for (const Row row : column.sorted) {
      if (!rows.marked[row] || !faces(row)) continue;
      if (column.bins[row] < (*ends)[side][0]) {
        box.lows[side] = std::nextafter((*column.values)[row], INFINITY);
      } else {
        box.highs[side] = std::nextafter((*column.values)[row], -INFINITY);
        break;
      }
    }
  }
}

// A region in which e marked rows were expected is empty with a chance of exp(-e). The thresholds
// allow for the number of gaps between marked rows, and for that of distinct rectangles.
std::optional<Box> EmptyBoxes::best(const Expectations& rows, double alpha) const {
  const auto width = static_cast<double>(columns_.size());
  const auto gaps = static_cast<double>(std::ranges::count(rows.marked, true) + 1);
  const double band_bar = std::log(gaps * width / alpha);
  const double box_bar = std::log(std::pow(kBins, 3) / 4 * width * width / alpha);
  Found found{logger::kLeastBoxWorth};
  for (const Column& column : columns_) try_bands(column, rows, band_bar, found);
  // Raises the score to beat: a box of two columns must clearly beat the best band of one.
  found.worth += found.box.inputs.empty() ? 0 : logger::kClearTries;
  for (size_t i = 0; i < columns_.size(); ++i) {
    checkpoint();
    for (size_t j = 0; j < i; ++j) try_boxes(columns_[j], columns_[i], rows, box_bar, found);
  }
  if (found.box.inputs.empty()) return std::nullopt;
  return std::move(found.box);
}

}  // namespace fsee
