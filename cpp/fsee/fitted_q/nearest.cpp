#include "fsee/fitted_q/nearest.hpp"

#include <algorithm>

#include "fsee/base/random.hpp"

namespace fsee {

std::vector<float> coordinates_of(const Observed& column) {
  constexpr double kApart = 4;
  std::vector<double> present = column.values;
  std::erase_if(present, [](double value) { return std::isnan(value); });
  std::vector<float> coordinates(column.values.size());
  if (present.empty()) return coordinates;
  const double spread = column.labels ? 0 : deviation_of(present);
  const double unit = spread > 0 ? spread : 1 / kApart;
  const double lowest = std::ranges::min(present);
  std::ranges::transform(column.values, coordinates.begin(), [&](double value) {
    return static_cast<float>(std::isnan(value) ? -kApart : (value / 2 - lowest / 2) / unit * 2);
  });
  return coordinates;
}

NearestPoints::NearestPoints(std::vector<Point> points)
    : points_(std::move(points)), dimensions_(points_.size()) {
  arrange(0, points_.size());
}

void NearestPoints::arrange(size_t first, size_t last) {
  if (last - first <= kLeafPoints) return;
  const auto range = std::span(points_).subspan(first, last - first);
  Place low = range[0].place;
  Place widths = low;
  for (const Point& point : range) {
    for (size_t d = 0; d < kMostDimensions; ++d)
      low[d] = std::min(low[d], point.place[d]), widths[d] = std::max(widths[d], point.place[d]);
  }
  std::ranges::transform(widths, low, widths.begin(), std::minus());
  const auto widest = static_cast<std::uint8_t>(std::ranges::max_element(widths) - widths.begin());
  const size_t middle = (first + last) / 2;
  // Ties are broken by point number, so that every standard library builds the same tree.
  std::ranges::nth_element(
      range, range.begin() + static_cast<std::ptrdiff_t>(middle - first), {},
      [&](const Point& point) { return std::pair(point.place[widest], point.number); });
  dimensions_[middle] = widest;
  arrange(first, middle), arrange(middle + 1, last);
}

void NearestPoints::search(size_t first, size_t last, const Place& place, auto admits,
                           Found& best) const {
  const auto offer = [&](const Point& point) {
    Place squares;
    for (size_t d = 0; d < kMostDimensions; ++d)
      squares[d] = (point.place[d] - place[d]) * (point.place[d] - place[d]);
    const float distance = ((squares[0] + squares[4]) + (squares[1] + squares[5])) +
                           ((squares[2] + squares[6]) + (squares[3] + squares[7]));
    if (distance < best.squared_distance && admits(point.group)) best = {point.number, distance};
  };
  if (last - first <= kLeafPoints) {
    std::ranges::for_each(std::span(points_).subspan(first, last - first), offer);
    return;
  }
  const size_t middle = (first + last) / 2;
  const float gap = place[dimensions_[middle]] - points_[middle].place[dimensions_[middle]];
  gap < 0 ? search(first, middle, place, admits, best)
          : search(middle + 1, last, place, admits, best);
  if (gap * gap >= best.squared_distance) return;
  offer(points_[middle]);
  gap < 0 ? search(middle + 1, last, place, admits, best)
          : search(first, middle, place, admits, best);
}

NearestPoints::Found NearestPoints::nearest(const Place& place, Row skip) const {
  Found best;
  search(0, points_.size(), place, [&](Row group) { return group != skip; }, best);
  return best;
}

NearestPoints::Found NearestPoints::one_near(const Place& place, float reach,
                                             std::uint64_t luck) const {
  Found best{.squared_distance = reach * reach};
  search(
      0, points_.size(), place, [&](Row group) { return (group * (luck | 1) + luck) >> 62 == 0; },
      best);
  return best.squared_distance < reach * reach ? best : nearest(place);
}

NearestSteps::NearestSteps(const Observations& seen, std::span<const int> inputs,
                           std::span<const Row> steps) {
  constexpr double kJitter = 1e-3;
  Random random(0);
  for (const Row step : steps) {
    const Place jitter{static_cast<float>(kJitter * random.uniform())};
    points_.push_back(
        {jitter, static_cast<Row>(points_.size()), seen.trajectories().episode[step]});
  }
  for (size_t d = 0; d < std::min(inputs.size(), kMostDimensions); ++d) {
    const std::vector<float> coordinates = coordinates_of(seen.read(inputs[d]));
    for (size_t k = 0; k < steps.size(); ++k) points_[k].place[d] += coordinates[steps[k]];
  }
  tree_ = NearestPoints(points_);
}

}  // namespace fsee
