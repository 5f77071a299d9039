// A table's rows as points in some of its real columns, for finding the rows nearest to one.
#pragma once

#include <array>

#include "fsee/data/table.hpp"
#include "fsee/related/constants.hpp"

namespace fsee {

using Place = std::array<float, related::kPlaceColumns>;

inline float squared_distance(const Place& a, const Place& b) {
  std::array<float, 4> sums{};  // separate sums let the compiler use SIMD
  for (size_t i = 0; i < a.size(); i += sums.size()) {
    for (size_t k = 0; k < sums.size(); ++k)
      sums[k] += (a[i + k] - b[i + k]) * (a[i + k] - b[i + k]);
  }
  return sums[0] + sums[1] + sums[2] + sums[3];
}

// The rows in units of each column's quartiles. Columns with a common value are left out, since
// they put rows on a lattice. Empty if too few of `features` are left.
std::vector<Place> places_of(const Table& table, const Subset& features, float for_missing);

// Whether `holds` for a quarter of some rows below `count`. It gives up if the first few all fail.
bool often_holds(size_t count, const std::function<bool(Row)>& holds);

// Up to `count` of the `places` that are nearest to `place`, nearest first, with squared distances.
std::vector<std::pair<float, Row>> nearest_to(const Place& place, std::span<const Place> places,
                                              size_t count);

}  // namespace fsee
