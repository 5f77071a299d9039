#include "fsee/related/unnamed.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/base/random.hpp"
#include "fsee/related/constants.hpp"

namespace fsee {
namespace {

using namespace related;

// Those of `features` in which some rows nearly always equal the row that is most like them.
Subset traits_among(const Table& table, const Subset& features) {
  const size_t rows = std::min(table.rows(), kScannedRows);
  const std::vector<Row> probes = rows_up_to(rows, kProbedRows);
  const auto mates = mapped(probes, [&](Row probe) {
    checkpoint();
    std::vector<Code> matches(rows);
    for (const int feature : features) {
      const auto codes = table.column(feature);
      const Code own = codes[probe];
      for (size_t row = 0; row < rows; ++row) matches[row] += static_cast<Code>(codes[row] == own);
    }
    matches[probe] = 0;
    return std::ranges::max_element(matches) - matches.begin();
  });
  return filtered(features, [&](int feature) {
    const auto codes = table.column(feature);
    const auto differs = [&](size_t i) { return codes[probes[i]] != codes[mates[i]]; };
    return 8 * std::ranges::count_if(numbers_below<size_t>(probes.size()), differs) <
           std::ssize(probes);
  });
}

// The chance that two rows are equal in a column.
double chance_of_a_tie(Outcome column) {
  std::vector<double> counts(column.classes);
  for (const Code code : column.codes) ++counts[code];
  return sum_of(counts, [&](double count) {
    return std::pow(count / static_cast<double>(column.codes.size()), 2);
  });
}

// Of the rows that share their `firsts`: the number of sets, of lone rows, and of rows in the
// largest.
std::array<size_t, 3> tally(std::span<const Row> firsts) {
  std::vector<size_t> sizes(firsts.size());
  for (const Row first : firsts) ++sizes[first];
  const auto count = [&](size_t size) {
    return static_cast<size_t>(std::ranges::count(sizes, size));
  };
  return {sizes.size() - count(0), count(1), std::ranges::max(sizes)};
}

}  // namespace

std::vector<Row> profiles_of(const Table& table, const Subset& features) {
  const Subset coded = filtered(features, [&](int f) { return !table.values(f); });
  if (coded.size() < kFewestTraits) return {};
  Subset traits = traits_among(table, coded);
  const auto firsts_in = [&](const Subset& some) {
    return first_alike(mapped(some, [&](int f) { return Compared(table, f); }), table.rows());
  };
  // A column of the visit may have passed as a trait. Dropping it merges many profiles, as dropping
  // any column does where rows are independent.
  for (size_t dropped = 0; traits.size() >= kFewestTraits && dropped <= kMostKeys; ++dropped) {
    std::vector<Row> firsts = firsts_in(traits);
    const auto [profiles, lone, largest] = tally(firsts);
    double possible = 1;
    for (const int trait : traits) possible /= chance_of_a_tie(table.outcome(trait));
    if (profiles < kFewestDistinctRows || possible < 4 * static_cast<double>(profiles) ||
        largest * kFewestBatches > table.rows() || 4 * profiles > 3 * table.rows())
      break;
    const auto without_it = [&](int trait) {
      return tally(firsts_in(without(traits, {trait})))[0];
    };
    if (table.rows() <= kPilotRows && traits.size() <= kFewestBatches) {
      const int loosest = std::ranges::min(traits, {}, without_it);
      if (4 * without_it(loosest) < 3 * profiles) {
        traits = without(traits, {loosest});
        continue;
      }
    }
    if (4 * lone <= profiles) return firsts;
    break;
  }
  return {};
}

std::vector<Row> places_in_periods(const Table& table, const Subset& features,
                                   const Compared& periods, std::span<const Row> order) {
  size_t size = 1;
  while (size < order.size() && periods.same(order[0], order[size])) ++size;
  if (size < kFewestUnits || 2 * size > order.size() || order.size() % size != 0) return {};
  std::vector<Row> places(order.size());
  for (size_t i = 1; i < order.size(); ++i) {
    if (periods.same(order[i - 1], order[i]) == (i % size == 0)) return {};
    places[order[i]] = static_cast<Row>(i % size);
  }
  // The control is in the same period as the next visit, and in the place beside it.
  auto trios = mapped(rows_up_to(order.size() - size - 1, kMostTies),
                      [&](Row i) { return Trio{order[i], order[i + size], order[i + size + 1]}; });
  Random(0).shuffle(std::span(trios));
  // A column that is equal in each period may be a factor of a designed experiment.
  const double likeness = sum_of(features, [&](int feature) {
    const Compared column(table, feature);
    const Likeness found = column.likeness(trios);
    return found.is_clear() && !column.same(trios[0].row, trios[0].near) ? found.share : 0;
  });
  return likeness >= kUnitLikeness ? places : std::vector<Row>();
}

}  // namespace fsee
