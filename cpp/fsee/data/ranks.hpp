// Ranks of real values, with ties, and the area under the ROC curve.
#pragma once

#include <cmath>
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
  std::vector<Row> ends;  // where each run of tied values ends in `rows`
};

// For each value, the share of values below it plus half the share that equal it. NaN stays NaN.
std::vector<double> mid_ranks(std::span<const double> values);

// The chance that a row of the class `label` outscores one of another, with ties as half. NaN
// unless there are rows of both kinds. `weights` may be empty.
double area_under_curve(std::span<const double> scores, std::span<const Code> labels, Code label,
                        std::span<const double> weights = {});

template <class Area>
double mean_area_under_curve(size_t classes, Area area) {
  const std::vector<double> areas = mapped(numbers_below<size_t>(classes), area);
  return mean_of(filtered(areas, [](double value) { return !std::isnan(value); }));
}

}  // namespace fsee
