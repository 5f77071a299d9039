#include "fsee/offline/stand_in.hpp"

#include <algorithm>
#include <cmath>

#include "fsee/base/parallel.hpp"
#include "fsee/base/random.hpp"
#include "fsee/fitted_q/nearest.hpp"
#include "fsee/offline/constants.hpp"

namespace fsee {
namespace {

// The residuals of the first equation, at its first `count` rows.
std::vector<double> residuals_of(const Regression& model, size_t count) {
  const Equation& equation = model.response().equations[0];
  const Matrix fitted = model.predict(std::span(equation.rows).first(count));
  std::vector<double> residuals(count);
  for (size_t k = 0; k < count; ++k) {
    const double mean =
        model.response().logistic ? 1 / (1 + std::exp(-fitted[0][k])) : fitted[0][k];
    residuals[k] = equation.y[k / kStripRows].value[k % kStripRows] - mean;
  }
  return residuals;
}

}  // namespace

bool stands_in(const Observations& seen, const Subset& present, const Regression& with,
               const Regression& without) {
  if (with.deviance() >= without.deviance()) return true;
  const std::vector<Row>& all = with.response().equations[0].rows;
  const auto rows = std::span(all).first(std::min(all.size(), offline::kFirstSteps));
  const std::vector<double> residuals = residuals_of(without, rows.size());
  std::vector<double> added = residuals_of(with, rows.size());
  std::ranges::transform(residuals, added, added.begin(), std::minus());
  std::vector<std::vector<float>> axes;
  for (const int input : present) {
    const std::vector<float> by_point = coordinates_of(seen.read(input));
    std::ranges::transform(rows, std::back_inserter(axes.emplace_back()),
                           [&](Row row) { return by_point[row]; });
  }
  std::vector<Row> anchors = rows_up_to(rows.size());
  std::ranges::stable_sort(anchors, std::greater(), [&](Row k) { return std::abs(added[k]); });
  anchors.resize(std::min(anchors.size(), offline::kAnchors));

  const std::vector<Row>& episodes = seen.trajectories().episode;
  double at_anchors = 0;
  double shared = 0;
  std::vector<float> distances(rows.size());
  std::vector<Row> ties;
  for (const Row anchor : anchors) {
    checkpoint();
    for (size_t k = 0; k < rows.size(); ++k)
      distances[k] = episodes[rows[k]] == episodes[rows[anchor]] ? INFINITY : 0;
    for (const std::vector<float>& axis : axes) {
      const float here = axis[anchor];
      for (size_t k = 0; k < rows.size(); ++k) distances[k] += (axis[k] - here) * (axis[k] - here);
    }
    // Ties are broken at random. The first tie would often start an episode, or be one row for all.
    const float least = std::ranges::min(distances);
    ties.clear();
    for (Row k = 0; k < rows.size(); ++k) {
      if (distances[k] == least) ties.push_back(k);
    }
    at_anchors += added[anchor] * residuals[anchor];
    shared += added[anchor] * residuals[ties[Random(anchor).below(ties.size())]];
  }
  return shared > offline::kStandInShare * at_anchors;
}

}  // namespace fsee
