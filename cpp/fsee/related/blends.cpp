#include "fsee/related/blends.hpp"

#include <cmath>

#include "fsee/related/places.hpp"

namespace fsee {
namespace {

using namespace related;

// Whether two of the places nearest to `place` lie in opposite directions from it.
bool is_blend(const Place& place, std::span<const Place> places) {
  const auto near = filtered(nearest_to(place, places, 4 * kLargestClump),
                             [](const auto& each) { return each.first > 0; });
  for (size_t i = 0; i < near.size(); ++i) {
    for (const auto& [distance, other] : std::span(near).first(i)) {
      const float apart = squared_distance(places[near[i].second], places[other]);
      if (apart - distance - near[i].first > 2 * kBlendCosine * std::sqrt(distance * near[i].first))
        return true;
    }
  }
  return false;
}

}  // namespace

std::vector<Row> sources_of_blends(const Table& table, Outcome classes, const Subset& features) {
  const std::vector<Place> all = places_of(table, features);
  std::vector<std::vector<Row>> members(classes.classes);
  for (Row row = 0; row < all.size(); ++row) members[classes.codes[row]].push_back(row);
  std::erase_if(members, [](const auto& rows) { return rows.size() < kFewestDistinctRows; });
  const auto has_blends = [&](const std::vector<Row>& rows) {
    const auto places = gathered(all, rows.size() <= kMostBlendedRows ? rows : std::vector<Row>());
    return often_holds(places.size(), [&](Row probe) { return is_blend(places[probe], places); });
  };
  const auto blended = filtered(members, has_blends);
  if (blended.empty() || blended.size() == members.size()) return {};
  std::vector<Row> sources = numbers_below<Row>(all.size());
  for (const std::vector<Row>& rows : blended) {
    // Other blends can hide the ends of a row's line, so the search repeats on what is left.
    std::vector<Row> originals = rows;
    for (size_t before = 0; before != originals.size();) {
      const auto places = gathered(all, originals);
      before = originals.size();
      std::erase_if(originals, [&](Row row) { return is_blend(all[row], places); });
    }
    if (originals.size() < kFewestUnits) return {};
    const auto own = gathered(all, originals);
    for (const Row row : rows) sources[row] = originals[nearest_to(all[row], own, 1)[0].second];
  }
  return sources;
}

}  // namespace fsee
