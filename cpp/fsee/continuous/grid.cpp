#include "fsee/continuous/grid.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "fsee/continuous/constants.hpp"

namespace fsee {
namespace {

std::vector<double> values_seen(const AgentLog& log, int feature) {
  return sorted_distinct(concatenated(std::array{log.now(feature).all(), log.next(feature).all()}));
}

// `count` values that cover `low` to `high`. Each inner one lies between even spacing and a
// quantile of the values reached, so that the grid is finer where the agent spends its time.
std::vector<double> spaced_axis(const AgentLog& log, int feature, double low, double high,
                                size_t count) {
  const double margin = continuous::kMargin * (high - low);
  const std::vector<double> reached = sorted(log.next(feature).all());
  if (std::ranges::count(reached, low) < 2) low -= margin;
  if (std::ranges::count(reached, high) < 2) high += margin;
  std::vector<double> axis(count);
  for (size_t i = 0; i < count; ++i) {
    axis[i] = std::lerp(low, high, static_cast<double>(i) / static_cast<double>(count - 1));
    if (i > 0 && i + 1 < count)
      axis[i] = std::lerp(axis[i], reached[i * (reached.size() - 1) / (count - 1)],
                          continuous::kQuantileShare);
  }
  axis.erase(std::ranges::unique(axis).begin(), axis.end());
  return axis;
}

}  // namespace

std::vector<double> axis_of(const AgentLog& log, int feature, size_t count) {
  const std::vector<double> seen = values_seen(log, feature);
  return seen.size() <= count ? seen : spaced_axis(log, feature, seen.front(), seen.back(), count);
}

Grid::Grid(const AgentLog& log, Subset features, double most_points)
    : features_(std::move(features)), axes_(features_.size()) {
  require(features_.size() <= continuous::kMostPlanned, "a grid has too many axes");
  std::vector<std::pair<size_t, size_t>> fewest_first;
  for (size_t place = 0; place < axes_.size(); ++place) {
    axes_[place] = values_seen(log, features_[place]);
    fewest_first.emplace_back(axes_[place].size(), place);
  }
  std::ranges::sort(fewest_first);
  strides_.resize(axes_.size());
  for (auto left = static_cast<double>(axes_.size()); const auto& [values, place] : fewest_first) {
    const double share = std::pow(most_points / static_cast<double>(points_), 1 / left--);
    const size_t count =
        std::clamp(static_cast<size_t>(share), size_t{2}, continuous::kMostAxisPoints);
    std::vector<double>& axis = axes_[place];
    if (values > count) axis = spaced_axis(log, features_[place], axis.front(), axis.back(), count);
    is_coarse_ |= values > count && count < continuous::kFewestBins;
    strides_[place] = points_;
    points_ *= axis.size();
  }
}

// Kuhn's triangulation: from the cell's lowest corner, step along each axis in turn, starting with
// the one on which the state lies furthest.
void Grid::interpolate(std::span<const double> state, std::span<Corner> corners) const {
  std::array<std::pair<double, size_t>, continuous::kMostPlanned> steps{};  // (fraction, stride)
  size_t point = 0;
  for (size_t place = 0; place < axes_.size(); ++place) {
    const std::vector<double>& axis = axes_[place];
    if (axis.size() == 1) continue;
    const double value = std::clamp(state[features_[place]], axis.front(), axis.back());
    const size_t cell = std::upper_bound(axis.begin(), axis.end() - 1, value) - axis.begin() - 1;
    steps[place] = {(value - axis[cell]) / (axis[cell + 1] - axis[cell]), strides_[place]};
    point += cell * strides_[place];
  }
  std::ranges::sort(std::span(steps).first(axes_.size()), std::greater());
  double above = 1;
  for (size_t i = 0; i < axes_.size(); ++i) {
    corners[i] = {static_cast<Row>(point), static_cast<float>(above - steps[i].first)};
    above = steps[i].first;
    point += steps[i].second;
  }
  corners[axes_.size()] = {static_cast<Row>(point), static_cast<float>(above)};
}

}  // namespace fsee
