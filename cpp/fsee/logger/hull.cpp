#include "fsee/logger/hull.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fsee/base/parallel.hpp"
#include "fsee/logger/constants.hpp"
#include "fsee/terms/response.hpp"

namespace fsee {
namespace {

Cloud rows_of(std::span<const std::vector<float>> cloud, std::span<const Row> rows) {
  Cloud some(cloud.size(), std::vector<float>(rows.size()));
  for (size_t axis = 0; axis < cloud.size(); ++axis)
    std::ranges::transform(rows, some[axis].begin(), [&](Row row) { return cloud[axis][row]; });
  return some;
}

void project(const Cloud& cloud, std::span<const float> direction, std::vector<float>& heights) {
  heights.assign(cloud[0].size(), 0);
  for (size_t axis = 0; axis < cloud.size(); ++axis) {
    const float weight = direction[axis];
    for (size_t i = 0; i < heights.size(); ++i) heights[i] += weight * cloud[axis][i];
  }
}

// The maximum, kept in 16 independent lanes so that the loop is vectorised.
float highest_of(std::span<const float> values) {
  std::array<float, 16> lanes;
  lanes.fill(values[0]);
  size_t i = 0;
  for (; i + lanes.size() <= values.size(); i += lanes.size()) {
    for (size_t k = 0; k < lanes.size(); ++k) lanes[k] = std::max(lanes[k], values[i + k]);
  }
  for (; i < values.size(); ++i) lanes[0] = std::max(lanes[0], values[i]);
  return std::ranges::max(lanes);
}

std::vector<float> normalised(std::vector<float> direction) {
  const float length =
      std::sqrt(std::inner_product(direction.begin(), direction.end(), direction.begin(), 1e-30F));
  for (float& part : direction) part /= length;
  return direction;
}

}  // namespace

Hull::Hull(std::span<const std::vector<float>> cloud, std::span<const Row> members)
    : cloud_(cloud) {
  std::vector<Row> some;
  for (const Row k : rows_up_to(members.size(), logger::kHullRows)) some.push_back(members[k]);
  members_ = rows_of(cloud, some);
}

void Hull::take_others(const std::vector<bool>& counted) {
  std::vector<Row> rows = rows_up_to(counted.size(), logger::kHullRows);
  std::erase_if(rows, [&](Row row) { return counted[row]; });
  others_ = rows_of(cloud_, rows);
}

size_t Hull::rows_beyond(std::span<const float> direction) {
  project(members_, direction, heights_);
  const float edge = highest_of(heights_);
  project(others_, direction, heights_);
  Row count = 0;
  for (float& height : heights_) height -= edge, count += height > 0 ? 1 : 0;
  return count;
}

std::vector<float> Hull::turned(std::span<const float> direction, double angle) {
  std::vector<float> other(direction.begin(), direction.end());
  const double step = angle * std::sqrt(6 / static_cast<double>(other.size()));
  for (float& part : other)
    part += static_cast<float>(step * (random_.uniform() - random_.uniform()));
  return normalised(std::move(other));
}

std::vector<float> Hull::emptiest_direction(const std::vector<bool>& counted) {
  take_others(counted);
  std::vector<float> best;
  for (size_t axis = 0; axis < cloud_.size(); ++axis) {
    const auto mean = [&](const Cloud& points) {
      return sum_of(points[axis]) / std::max(static_cast<double>(points[axis].size()), 1.0);
    };
    best.push_back(static_cast<float>(mean(others_) - mean(members_)));
  }
  best = normalised(std::move(best));
  size_t most = rows_beyond(best);
  const size_t turns = logger::kTurnsAnAxis * cloud_.size();
  for (size_t turn = 0; turn < turns; ++turn) {
    checkpoint();
    const double done = static_cast<double>(turn) / static_cast<double>(turns);
    std::vector<float> other = turned(best, 3 * std::pow(logger::kSlightestTurn, done));
    if (const size_t count = rows_beyond(other); count >= most)
      most = count, best = std::move(other);
  }
  return best;
}

std::vector<std::vector<float>> Hull::directions_beside(std::span<const float> direction,
                                                        const std::vector<bool>& counted) {
  take_others(counted);
  std::vector<std::pair<std::vector<float>, std::vector<Row>>> near;  // (direction, rows beyond)
  for (size_t turn = 0; turn < logger::kTurnsAnAxis * cloud_.size() / 2; ++turn) {
    checkpoint();
    auto& [nearby, rows] = near.emplace_back(
        turned(direction, logger::kBesideTurn * random_.uniform()), std::vector<Row>());
    rows_beyond(nearby);
    for (Row i = 0; i < heights_.size(); ++i) {
      if (heights_[i] > 0) rows.push_back(i);
    }
  }
  std::vector<std::vector<float>> found;
  std::vector<bool> covered(heights_.size());
  while (found.size() < logger::kFacesBeside) {
    const auto best =
        std::ranges::max_element(near, {}, [](const auto& nearby) { return nearby.second.size(); });
    if (best->second.empty()) break;
    found.push_back(best->first);
    for (const Row i : best->second) covered[i] = true;
    for (auto& [nearby, rows] : near) std::erase_if(rows, [&](Row i) { return covered[i]; });
  }
  return found;
}

}  // namespace fsee
