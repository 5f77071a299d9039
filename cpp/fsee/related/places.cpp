#include "fsee/related/places.hpp"

#include <cmath>

#include "fsee/base/parallel.hpp"
#include "fsee/base/random.hpp"
#include "fsee/terms/response.hpp"

namespace fsee {

using namespace related;

std::vector<Place> places_of(const Table& table, const Subset& features, float for_missing) {
  std::vector<Place> places;
  const std::vector<Row> sample = rows_up_to(table.rows(), kProbedRows);
  size_t used = 0;
  for (size_t i = 0; i < features.size() && used < kPlaceColumns; ++i) {
    const auto values = table.values(features[i]);
    if (!values) continue;
    const auto seen = sorted_distinct(
        filtered(gathered(*values, sample), [](double value) { return !std::isnan(value); }));
    if (4 * seen.size() < 3 * sample.size()) continue;
    const double middle = seen[seen.size() / 2];
    const double unit = seen[3 * seen.size() / 4] - seen[seen.size() / 4];
    places.resize(table.rows());
    for (size_t row = 0; row < places.size(); ++row) {
      const double value = ((*values)[row] - middle) / unit;
      places[row][used] =
          std::isnan(value) ? for_missing : static_cast<float>(std::clamp(value, -1e6, 1e6));
    }
    ++used;
  }
  return used < kFewestPlaceColumns ? std::vector<Place>() : places;
}

bool often_holds(size_t count, const std::function<bool(Row)>& holds) {
  std::vector<Row> probes = rows_up_to(count, kProbedRows);
  Random(0).shuffle(std::span(probes));
  size_t hits = 0;
  for (size_t i = 0; i < probes.size() && (hits > 0 || i < kFewestUnits); ++i)
    hits += holds(probes[i]) ? 1 : 0;
  return hits > 0 && 4 * hits >= probes.size();
}

std::vector<std::pair<float, Row>> nearest_to(const Place& place, std::span<const Place> places,
                                              size_t count) {
  checkpoint();
  std::vector<std::pair<float, Row>> nearest(std::min(count, places.size()),
                                             {INFINITY, 0});  // a heap
  for (Row row = 0; row < places.size(); ++row) {
    const float distance = squared_distance(place, places[row]);
    if (distance >= nearest.front().first) continue;
    std::ranges::pop_heap(nearest), nearest.back() = {distance, row},
                                    std::ranges::push_heap(nearest);
  }
  std::ranges::sort_heap(nearest);
  return nearest;
}

}  // namespace fsee
