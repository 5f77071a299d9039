// The order of real values, and their ties.
#pragma once

#include <span>

#include "fsee/base/types.hpp"

namespace fsee {

// The rows that are not NaN, by ascending value. Rows of one value form a run.
struct Ranking {
  explicit Ranking(std::span<const double> values);

  size_t runs() const { return ends.size(); }
  std::span<const Row> run(size_t number) const {
    const Row first = number == 0 ? 0 : ends[number - 1];
    return std::span(rows).subspan(first, ends[number] - first);
  }

  std::vector<Row> rows;
  std::vector<Row> ends;  // of each run, in `rows`
};

// For each value, the share of values below it plus half the share that equal it. NaN stays NaN.
std::vector<double> mid_ranks(std::span<const double> values);

}  // namespace fsee
