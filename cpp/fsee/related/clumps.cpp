#include "fsee/related/clumps.hpp"

#include <cmath>
#include <optional>

#include "fsee/base/parallel.hpp"
#include "fsee/base/random.hpp"
#include "fsee/related/places.hpp"

namespace fsee {
namespace {

using namespace related;

struct Clump {
  float squared_radius;  // links a row to its own clump, and seldom to another
  size_t size;
};

// The clump around `probe`, if there is one. Among independent rows in d dimensions,
// j d log(r[j + 1] / r[j]) is exponential with mean 1, where r[j] is the distance to the j-th
// nearest. The further neighbours give d.
std::optional<Clump> clump_around(Row probe, std::span<const Place> places) {
  // The probe itself is the nearest.
  const auto nearest = mapped(nearest_to(places[probe], places, 4 * kLargestClump + 1),
                              &std::pair<float, Row>::first);
  const auto gap = [&](size_t j) {
    return static_cast<double>(j) * std::log(nearest[j + 1] / nearest[j]);
  };
  if (nearest[1] == 0) return std::nullopt;
  const auto ranks = numbers_below<size_t>(nearest.size() - 1);
  const double usual = mean_of(mapped(std::span(ranks).subspan(kLargestClump), gap));
  const size_t widest = std::ranges::max(std::span(ranks).subspan(1, kLargestClump - 1), {}, gap);
  if (!(gap(widest) > kClumpGap * usual)) return std::nullopt;
  return Clump{std::min(kClumpReach * nearest[1], std::sqrt(nearest[widest] * nearest[widest + 1])),
               widest + 1};
}

using Edge = std::tuple<float, Row, Row>;  // a squared distance, and two rows

// Adds the pairs of `rows` within a radius, but only those in one leaf of a random k-d tree.
void add_edges(std::span<const Place> places, std::span<Row> rows, float squared_radius,
               Random& random, std::vector<Edge>& edges) {
  if (rows.size() > kStripRows) {
    const Place& a = places[rows[random.below(rows.size())]];
    const Place& b = places[rows[random.below(rows.size())]];
    const size_t axis = std::ranges::max(numbers_below<size_t>(a.size()), {},
                                         [&](size_t i) { return std::abs(a[i] - b[i]); });
    std::ranges::sort(rows, {}, [&](Row row) { return std::pair(places[row][axis], row); });
    add_edges(places, rows.first(rows.size() / 2), squared_radius, random, edges);
    add_edges(places, rows.subspan(rows.size() / 2), squared_radius, random, edges);
    return;
  }
  checkpoint();
  for (size_t i = 0; i < rows.size(); ++i) {
    for (size_t j = 0, found = 0; j < i && found < kLargestClump; ++j) {
      const float distance = squared_distance(places[rows[i]], places[rows[j]]);
      if (distance <= squared_radius) edges.emplace_back(distance, rows[i], rows[j]), ++found;
    }
  }
}

// Joins rows along their shortest edges first, up to a size, or one stray edge would merge two
// clumps.
std::vector<Row> linked(std::span<const Place> places, const Clump& largest) {
  std::vector<Row> parents = numbers_below<Row>(places.size());
  std::vector<size_t> sizes(places.size(), 1);
  const auto first_of = [&](Row row) {
    while (parents[row] != row) row = parents[row] = parents[parents[row]];
    return row;
  };
  Random random(0);
  for (int tree = 0; tree < kClumpTrees; ++tree) {
    std::vector<Row> rows = numbers_below<Row>(places.size());
    std::vector<Edge> edges;
    add_edges(places, rows, largest.squared_radius, random, edges);
    for (const auto& [distance, a, b] : sorted(std::move(edges))) {
      const auto [low, high] = std::minmax({first_of(a), first_of(b)});
      if (low != high && sizes[low] + sizes[high] <= largest.size)
        parents[high] = low, sizes[low] += sizes[high];
    }
  }
  return mapped(numbers_below<Row>(places.size()), first_of);
}

}  // namespace

std::vector<Row> clumps_of(const Table& table, const Subset& features) {
  if (table.rows() <= 8 * kLargestClump) return {};
  const std::vector<Place> places = places_of(table, features, 0);
  std::vector<Clump> clumps;
  const auto is_in_one = [&](Row probe) {
    const auto clump = clump_around(probe, places);
    if (clump) clumps.push_back(*clump);
    return clump.has_value();
  };
  if (!often_holds(places.size(), is_in_one)) return {};
  const float median = sorted(mapped(clumps, &Clump::squared_radius))[clumps.size() / 2];
  const size_t large = sorted(mapped(clumps, &Clump::size))[9 * clumps.size() / 10];
  return linked(places, {median, 3 * large / 2});
}

std::vector<Row> runs_between_jumps(const Table& table, const Subset& features,
                                    std::span<const Row> order) {
  const std::vector<Place> places = places_of(table, features, 0);
  if (places.size() < 2) return {};
  const auto steps = numbers_below<size_t>(order.size() - 1);
  const auto distance = [&](size_t a, size_t b) {
    return squared_distance(places[order[a]], places[order[b]]);
  };
  const auto sizes = mapped(steps, [&](size_t i) { return distance(i, i + 1); });
  const float least_jump = kJump * sorted(sizes)[sizes.size() / 2];
  const auto jumps = filtered(sizes, [&](float size) { return size > least_jump; });
  const double far = mean_of(
      mapped(steps, [&](size_t i) { return distance(i, (i + order.size() / 2) % order.size()); }));
  if (jumps.size() < kFewestUnits || sum_of(jumps) < kJumpShare * sum_of(sizes) ||
      mean_of(jumps) < kJumpShare * far)
    return {};
  std::vector<Row> firsts(order.size(), order[0]);
  for (const size_t i : steps)
    firsts[order[i + 1]] = sizes[i] > least_jump ? order[i + 1] : firsts[order[i]];
  return firsts;
}

}  // namespace fsee
