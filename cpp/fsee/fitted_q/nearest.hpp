// The nearest of some points in a few dimensions, by a k-d tree.
#pragma once

#include <array>
#include <cmath>
#include <span>

#include "fsee/data/observations.hpp"

namespace fsee {

inline constexpr size_t kMostDimensions = 8;
using Place = std::array<float, kMostDimensions>;  // unused dimensions are 0

// A column in standard deviations. Labels lie 4 apart, and a missing value 4 below the lowest.
std::vector<float> coordinates_of(const Observed& column);

class NearestPoints {
 public:
  struct Point {
    Place place;
    Row number, group;
  };
  struct Found {
    Row number = 0;
    float squared_distance = INFINITY;  // infinite if there is no point
  };
  static constexpr Row kNoGroup = ~Row{0};

  NearestPoints() = default;
  explicit NearestPoints(std::vector<Point> points);

  // Points in the group `skip` are passed over.
  Found nearest(const Place& place, Row skip = kNoGroup) const;
  // One of the nearest few points: the nearest in a quarter of the groups, which `luck` picks. If
  // none of those is within the distance `reach`, it is the nearest of all.
  Found one_near(const Place& place, float reach, std::uint64_t luck) const;

 private:
  static constexpr size_t kLeafPoints = 12;

  void arrange(size_t first, size_t last);
  void search(size_t first, size_t last, const Place& place, auto admits, Found& best) const;

  // An implicit k-d tree: a range's middle point splits it, along `dimensions_` at that index.
  std::vector<Point> points_;
  std::vector<std::uint8_t> dimensions_;
};

// Finds the step of another episode that is nearest in the first few of `inputs`.
class NearestSteps {
 public:
  NearestSteps(const Observations& seen, std::span<const int> inputs, std::span<const Row> steps);

  // The nearest step to `step`. Both index the constructor's `steps`. Ties are broken at random.
  Row of(size_t step) const {
    return tree_.nearest(points_[step].place, points_[step].group).number;
  }

 private:
  std::vector<NearestPoints::Point> points_;
  NearestPoints tree_;
};

}  // namespace fsee
