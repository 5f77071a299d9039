#include "fsee/offline/stand_in.hpp"

#include <algorithm>
#include <cmath>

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
  std::vector<Row> anchors = rows_up_to(rows.size());
  std::ranges::stable_sort(anchors, std::greater(), [&](Row k) { return std::abs(added[k]); });
  anchors.resize(std::min(anchors.size(), offline::kAnchors));

  // Neighbours are matched on only the first few inputs, so reversing puts the action among them.
  const NearestSteps nearest(seen, std::vector(present.rbegin(), present.rend()), rows);
  double at_anchors = 0;
  double shared = 0;
  for (const Row anchor : anchors) {
    at_anchors += added[anchor] * residuals[anchor];
    shared += added[anchor] * residuals[nearest.of(anchor)];
  }
  return shared > offline::kStandInShare * at_anchors;
}

}  // namespace fsee
