#include "fsee/related/blends.hpp"

#include <cmath>

#include "fsee/base/statistics.hpp"
#include "fsee/related/places.hpp"

namespace fsee {
namespace {

using namespace related;

// Among the places nearest to one, the pairs that lie in opposite directions from it, and those
// that miss by up to as much again. By chance, the second are at least as common as the first.
struct Opposites {
  size_t exact = 0, close = 0;
};

Opposites opposites_at(const Place& place, std::span<const Place> places) {
  const auto near = filtered(nearest_to(place, places, 4 * kLargestClump),
                             [](const auto& each) { return each.first > 0; });
  Opposites found;
  for (size_t i = 0; i < near.size(); ++i) {
    for (const auto& [distance, other] : std::span(near).first(i)) {
      const float apart = squared_distance(places[near[i].second], places[other]);
      const float miss =
          1 - (apart - distance - near[i].first) / (2 * std::sqrt(distance * near[i].first));
      if (miss < 4 * kBlendMiss) ++(miss < kBlendMiss ? found.exact : found.close);
    }
  }
  return found;
}

}  // namespace

std::vector<Row> sources_of_blends(const Table& table, Outcome classes, const Subset& features) {
  const std::vector<Place> all = places_of(table, features, NAN);
  std::vector<std::vector<Row>> members(classes.classes);
  for (Row row = 0; row < all.size(); ++row) {
    if (all_finite(all[row])) members[classes.codes[row]].push_back(row);
  }
  std::erase_if(members, [](const auto& rows) { return rows.size() < kFewestDistinctRows; });
  const auto has_blends = [&](const std::vector<Row>& rows) {
    const auto places = gathered(all, rows.size() <= kMostBlendedRows ? rows : std::vector<Row>());
    Opposites total;
    const auto is_between = [&](Row probe) {
      const Opposites found = opposites_at(places[probe], places);
      total.exact += found.exact, total.close += found.close;
      return found.exact > 0;
    };
    return often_holds(places.size(), is_between) && total.exact > 4 * total.close;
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
      std::erase_if(originals, [&](Row row) { return opposites_at(all[row], places).exact > 0; });
    }
    if (originals.size() < kFewestUnits) return {};
    const auto own = gathered(all, originals);
    for (const Row row : rows) {
      if (!std::ranges::binary_search(originals, row))
        sources[row] = originals[nearest_to(all[row], own, 1)[0].second];
    }
  }
  return sources;
}

}  // namespace fsee
