// The scan by which trees seek a split: sort rows by a column, then visit each run of tied values.
#pragma once

#include <algorithm>
#include <numeric>

#include "fsee/data/ranks.hpp"

namespace fsee {

// The rows whose `value_of(row)` is not NaN, by ascending value. Ties keep their order.
template <class ValueOf>
std::vector<Row> sorted_by(std::span<const Row> rows, ValueOf value_of) {
  Ranking ranking(mapped(rows, [&](Row row) -> double { return value_of(row); }));
  for (Row first = 0; const Row end : ranking.ends)
    std::sort(ranking.rows.begin() + first, ranking.rows.begin() + end), first = end;
  return gathered(rows, ranking.rows);
}

// Sorted rows that share a value.
struct TiedRun {
  std::span<const Row> rows;
  size_t end = 0;              // the number of rows in this run and the earlier ones
  double value = 0, next = 0;  // `next` is the following run's value, or NaN after the last

  bool is_last() const { return std::isnan(next); }
  // A split threshold midway to the next run's value, and below it even if the midpoint rounds up.
  double threshold() const {
    const double middle = std::midpoint(value, next);
    return middle < next ? middle : value;
  }
};

// Calls `visit(run)` on each run of `sorted`, which is in the order that `sorted_by` gives.
template <class ValueOf, class Visit>
void for_each_run(std::span<const Row> sorted, ValueOf value_of, Visit visit) {
  std::vector<double> values(sorted.size() + 1, NAN);  // gathered first, so cache misses overlap
  std::ranges::transform(sorted, values.begin(), value_of);
  for (size_t first = 0, end = 1; end < values.size(); ++end) {
    if (values[end] == values[first]) continue;
    visit(TiedRun{sorted.subspan(first, end - first), end, values[first], values[end]});
    first = end;
  }
}

}  // namespace fsee
