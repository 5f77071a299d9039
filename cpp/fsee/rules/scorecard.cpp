#include "fsee/rules/scorecard.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace fsee {
namespace {

constexpr double kPointsADoubling = 10;
constexpr double kLeastPointsOfHeaviest = 20;
constexpr double kLeastPointsOfError = 8;  // so that rounding adds little to the error
constexpr double kPointsOfALine = 1;  // twice the most by which rounding its slope moves its end
constexpr double kLogUnit = 0.01;

void round_base(std::vector<double>& base) {
  const double lowest = base.size() > 1 ? std::ranges::min(base) : 0;
  for (double& points : base) points = std::round(points - lowest);
}

}  // namespace

Scorecard calibrated(Scorecard card, const Calibration& calibration) {
  require(calibration.shifts.size() == card.base.size(), "each class needs one shift");
  card.unit *= calibration.slope;
  for (size_t k = 0; k < card.base.size(); ++k) card.base[k] += calibration.shifts[k] / card.unit;
  round_base(card.base);
  return card;
}

Scorecard in_units(const Scorecard& card, double unit) {
  const double scale = card.unit / unit;
  Scorecard rounded{.base = card.base, .unit = unit};
  for (size_t c = 0; c < card.rules.weights.size(); ++c) {
    const auto points = static_cast<std::int32_t>(std::lround(card.rules.weights[c] * scale));
    if (points != 0) rounded.rules.add(card.rules.clauses[c], card.rules.classes[c], points);
  }
  for (double& points : rounded.base) points *= scale;
  for (ScoredLine line : card.lines) {
    const auto& [column, low, high, mean] = line.ramp;
    const double exact = line.points * scale;
    const double steps = std::pow(10, std::ceil(std::log10((high - low) / kPointsOfALine)));
    line.points = std::round(exact * steps) / steps;
    rounded.base[line.label] += (exact - line.points) * (mean - low);
    if (line.points != 0) rounded.lines.push_back(line);
  }
  round_base(rounded.base);
  return rounded;
}

double readable_unit(const Scorecard& card, double error, bool is_log) {
  if (card.rules.weights.empty() && card.lines.empty()) return card.unit;  // only a base to round
  if (card.base.size() > 1) return std::numbers::ln2 / kPointsADoubling;
  if (is_log) return kLogUnit;
  double heaviest = card.unit;
  for (const int weight : card.rules.weights)
    heaviest = std::max(heaviest, card.unit * std::abs(weight));
  for (const auto& [ramp, label, points] : card.lines)
    heaviest = std::max(heaviest, card.unit * std::abs(points) * (ramp.high - ramp.low));
  const double most = std::min(heaviest / kLeastPointsOfHeaviest, error / kLeastPointsOfError);
  return std::pow(10, std::floor(std::log10(std::max(most, card.unit))));
}

}  // namespace fsee
