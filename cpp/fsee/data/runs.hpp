// The scan by which trees seek a split: rows are sorted by a column, and tied rows visited together.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "fsee/base/types.hpp"

namespace fsee {

// The rows whose `value_of(row)` is not NaN, by ascending value and then by row.
template <class ValueOf>
std::vector<Row> sorted_by(std::span<const Row> rows, ValueOf value_of) {
  std::vector<std::pair<double, Row>> pairs;
  pairs.reserve(rows.size());
  for (const Row row : rows) {
    if (const double value = value_of(row); !std::isnan(value)) pairs.emplace_back(value, row);
  }
  std::ranges::sort(pairs);
  std::vector<Row> sorted(pairs.size());
  std::ranges::transform(pairs, sorted.begin(), &std::pair<double, Row>::second);
  return sorted;
}

// Sorted rows that share a value.
struct TiedRun {
  std::span<const Row> rows;
  size_t end = 0;              // the number of rows in this run and the earlier ones
  double value = 0, next = 0;  // `next` is the following run's value, or NaN after the last

  bool is_last() const { return std::isnan(next); }
  // Midway to the next run, but always below it, even where the midpoint rounds up.
  double threshold() const {
    const double middle = std::midpoint(value, next);
    return middle < next ? middle : value;
  }
};

// Calls `visit(run)` on each run of `sorted`, which is in the order that `sorted_by` gives.
template <class ValueOf, class Visit>
void for_each_run(std::span<const Row> sorted, ValueOf value_of, Visit visit) {
  double value = sorted.empty() ? NAN : value_of(sorted[0]);
  for (size_t first = 0, end = 1; end <= sorted.size(); ++end) {
    const double next = end < sorted.size() ? value_of(sorted[end]) : NAN;
    if (next == value) continue;
    visit(TiedRun{sorted.subspan(first, end - first), end, value, next});
    first = end, value = next;
  }
}

}  // namespace fsee
