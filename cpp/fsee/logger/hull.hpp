// Finds the directions in which the most other rows lie outside the convex hull of some rows.
#pragma once

#include <span>

#include "fsee/base/random.hpp"
#include "fsee/base/types.hpp"

namespace fsee {

using Cloud = std::vector<std::vector<float>>;  // by axis and then row

// The convex hull of some rows. Directions have unit length, and `counted` rows are ignored.
class Hull {
 public:
  // Keeps a view of the cloud. There is at least one of `members`.
  Hull(std::span<const std::vector<float>> cloud, std::span<const Row> members);

  // The direction with the most rows beyond the hull, by hill climbing, so perhaps a local best.
  std::vector<float> emptiest_direction(const std::vector<bool>& counted);
  // A few directions near `direction` that together have the most further rows beyond the hull.
  std::vector<std::vector<float>> directions_beside(std::span<const float> direction,
                                                    const std::vector<bool>& counted);

 private:
  void take_others(const std::vector<bool>& counted);
  // Counts the rows of `others_` beyond the hull along `direction`; `heights_` gets how far.
  size_t rows_beyond(std::span<const float> direction);
  std::vector<float> turned(std::span<const float> direction, double angle);

  std::span<const std::vector<float>> cloud_;
  Cloud members_, others_;
  std::vector<float> heights_;
  Random random_{0};
};

}  // namespace fsee
