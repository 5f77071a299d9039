#include "fsee/fitted_q/gaps.hpp"

#include <cmath>
#include <map>

#include "fsee/base/indexing.hpp"
#include "fsee/fitted_q/constants.hpp"
#include "fsee/fitted_q/spline.hpp"

namespace fsee {

std::vector<std::vector<double>> gap_features(const Trajectories& steps,
                                              std::span<const double> column) {
  const auto leading = filtered(numbers_below<Row>(steps.steps()),
                                [&](Row i) { return steps.next[i] != Trajectories::kNone; });
  const auto opens_gap = [&](Row i) {
    return !std::isnan(column[i]) && std::isnan(column[steps.next[i]]);
  };
  if (std::ranges::none_of(leading, opens_gap)) return {};

  // A missing value is imputed as the mean next value of steps with the same action and knot bin.
  const Spline spline = Spline::fit(column, false);
  std::vector<double> filled(column.begin(), column.end());
  const auto cell = [&](Row i) {
    return std::pair(steps.actions[i],
                     std::ranges::lower_bound(spline.knots, filled[i]) - spline.knots.begin());
  };
  std::map<std::pair<Code, std::ptrdiff_t>, Average> means;
  for (const Row i : leading) {
    if (!std::isnan(column[i] + column[steps.next[i]])) means[cell(i)].add(column[steps.next[i]]);
  }
  std::vector features(spline.size(), std::vector<double>(column.size()));
  std::vector<Strip> functions(spline.size());
  for (const Row i : leading) {
    const Row next = steps.next[i];
    if (std::isnan(filled[i]) || !std::isnan(column[next]) || !means.contains(cell(i))) continue;
    filled[next] = means.at(cell(i)).mean();
    spline.expand({&filled[next], 1}, functions.data());
    for (size_t f = 0; f < features.size(); ++f)
      features[f][next] = fitted::kBendScale * functions[f].value[0];
  }
  return features;
}

}  // namespace fsee
