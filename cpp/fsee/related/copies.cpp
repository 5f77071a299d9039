#include "fsee/related/copies.hpp"

#include "fsee/base/parallel.hpp"
#include "fsee/base/random.hpp"
#include "fsee/related/blends.hpp"
#include "fsee/related/constants.hpp"

namespace fsee {
namespace {

using namespace related;

std::vector<Compared> columns_of(const Table& table, const Target& target, const Subset& features) {
  std::vector columns{Compared(target)};
  for (const int feature : features) columns.emplace_back(table, feature);
  return columns;
}

// The odds, up to 1, that two of the rows `cells` are equal in `column`.
double odds_of_a_tie(const Compared& column, std::span<const Row> cells) {
  Random random(0);
  double ties = 0;
  double others = 0;
  for (size_t pair = 0; pair < kSampledRows; ++pair) {
    const Row a = cells[random.below(cells.size())];
    const Row b = cells[random.below(cells.size())];
    if (a != b) ++(column.same(a, b) ? ties : others);
  }
  return ties < others ? ties / others : 1;
}

// Independent rows that often tie in every column tie in all but one or two more often still. So
// each such neighbour stands for its odds of a full tie. `counts` is 0 for all but a cell's first
// row.
bool repeat_by_chance(std::span<const Compared> columns, std::span<const double> counts,
                      double share) {
  const auto cells = filtered(rows_up_to(counts.size()), [&](Row row) { return counts[row] > 0; });
  const auto repeated = filtered(cells, [&](Row row) { return counts[row] > 1; });
  if (cells.size() < 2) return true;
  auto odds = mapped(columns, [&](const Compared& each) { return odds_of_a_tie(each, cells); });
  // Given the other columns, a target of few values may tie far more often than it does in all.
  if (odds[0] > kFewValuesOdds) odds[0] = 1;
  struct Neighbour {
    Row row;
    int differences;
    double copies;
  };
  const auto probes = gathered(repeated, rows_up_to(repeated.size(), kProbedRows / 2));
  double explained = 0;
  for (const Row probe : probes) {
    checkpoint();
    auto near =
        mapped(cells, [&](Row row) { return Neighbour{row, 0, row == probe ? 0 : counts[row]}; });
    for (size_t j = 0; j < columns.size(); ++j) {
      for (Neighbour& each : near) {
        if (!columns[j].same(probe, each.row)) ++each.differences, each.copies *= odds[j];
      }
      std::erase_if(near,
                    [](const Neighbour& each) { return each.differences > kMostDifferences; });
    }
    explained += std::min(1.0, sum_of(near, &Neighbour::copies) / (counts[probe] - 1));
    if (explained >= share * static_cast<double>(probes.size())) return true;
  }
  return false;
}

}  // namespace

std::vector<Row> first_copies(const Table& table, const Target& target, const Subset& features) {
  const auto columns = columns_of(table, target, features);
  std::vector<Row> firsts = first_alike(columns, table.rows());
  std::vector<double> counts(table.rows());
  for (const Row first : firsts) ++counts[first];
  std::vector<Average> copies(target.real ? 1 : target.outcome.classes);
  size_t cells = 0;
  size_t repeats = 0;
  for (Row row = 0; row < table.rows(); ++row) {
    copies[target.real ? 0 : target.outcome.codes[row]].add(counts[firsts[row]] - 1);
    ++(firsts[row] == row ? cells : repeats);
  }
  const auto are_many = [](const Average& each) { return each.sum > kLeastCopies * each.count; };
  const auto is_real = [](const Compared& column) { return column.is_real(); };
  const bool is_of_counts = cells < kFewestDistinctRows && std::ranges::none_of(columns, is_real);
  // A narrow table that one column of labels or whole numbers indexes is a lookup, or else has
  // subjects.
  const auto is_index = [&](const Compared& column) {
    const auto values =
        mapped(filtered(rows_up_to(table.rows()), [&](Row row) { return counts[row] > 0; }),
               [&](Row row) { return std::isnan(column[row]) ? INFINITY : column[row]; });
    const auto is_whole = [](double value) { return value == std::floor(value); };
    return std::ranges::all_of(values, is_whole) && sorted_distinct(values).size() == cells;
  };
  if (is_of_counts || 3 * repeats < std::min(cells, kFewestDistinctRows) ||
      std::ranges::none_of(copies, are_many) || repeat_by_chance(columns, counts, kChanceShare) ||
      (features.size() < kFewestTraits &&
       std::ranges::any_of(std::span(columns).subspan(1), is_index)))
    return target.real ? std::vector<Row>() : sources_of_blends(table, target.outcome, features);
  return firsts;
}

bool are_cells(const Table& table, const Target& target, const Subset& features,
               std::span<const double> counts) {
  require(counts.size() == table.rows(), "each row needs one count");
  const auto columns = columns_of(table, target, features);
  std::vector<double> totals(counts.size());
  for (Row row = 0; const Row first : first_alike(columns, table.rows()))
    totals[first] += counts[row++];
  // A contingency table lists each cell once. A survey's weighted answers would recur.
  const auto again = static_cast<size_t>(std::ranges::count(totals, 0.0));
  return 10 * again <= totals.size() && repeat_by_chance(columns, totals, kCountedShare);
}

}  // namespace fsee
