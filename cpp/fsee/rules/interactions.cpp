#include "fsee/rules/interactions.hpp"

#include <cmath>
#include <map>
#include <set>

#include "fsee/base/indexing.hpp"
#include "fsee/count/sweep.hpp"
#include "fsee/rules/constants.hpp"
#include "fsee/rules/cuts.hpp"
#include "fsee/tsetlin/bit_columns.hpp"

namespace fsee {
namespace {

using namespace rules;

// A column's values cut into two or three ranges, each written as a conjunction of literals.
using Parts = std::vector<Literals>;

Parts parts_of_column(const BitColumns& bits, Literals column_bits) {
  const auto rows = static_cast<double>(count_rows(bits.all()));
  const auto take_nearest = [&](double share) {
    const auto nearest = std::ranges::min_element(column_bits, {}, [&](size_t bit) {
      return std::abs(static_cast<double>(count_rows(bits.rows_with(bit))) - share * rows);
    });
    const std::uint32_t bit = *nearest;
    column_bits.erase(nearest);
    return bit;
  };
  const auto negated = [&](std::uint32_t bit) -> std::uint32_t { return bit + bits.features(); };
  if (column_bits.size() == 1 || column_bits.size() > kMostBitsInThirds) {
    const std::uint32_t bit = take_nearest(0.5);
    return {{bit}, {negated(bit)}};
  }
  const std::uint32_t a = take_nearest(1.0 / 3);
  const std::uint32_t b = take_nearest(2.0 / 3);
  Parts parts{{a, b}, {a, negated(b)}, {negated(a), b}, {negated(a), negated(b)}};
  std::erase_if(parts, [&](const Literals& p) { return count_rows(bits.rows_with_all(p)) == 0; });
  return parts;
}

// Estimates the table's nonzeros: the rows on the rarer side of each column's most balanced bit.
double rarer_entries(const BitColumns& bits, const std::map<int, Literals>& columns) {
  const size_t rows = count_rows(bits.all());
  const auto rarer = [&](size_t bit) {
    const size_t set = count_rows(bits.rows_with(bit));
    return std::min(set, rows - set);
  };
  return sum_of(columns,
                [&](auto& entry) { return std::ranges::max(mapped(entry.second, rarer)); });
}

class InteractionSearch {
 public:
  InteractionSearch(const BitColumns& bits, const std::map<int, Literals>& columns, Outcome outcome)
      : bits_(bits), outcome_(outcome), table_(coarse_table(columns)), rows_(outcome) {}

  // Column sets where each column is significant given the others, and at least one only then.
  std::vector<Subset> sets(double most_work, int threads) const {
    const Subset all = first_features(parts_.size());
    const Subset faint =
        filtered(all, [&](int c) { return significance(table_, rows_, {c}).log_p >= bar(1); });
    std::vector<Subset> found;
    // Columns with no marginal effect get a separate search, or strong ones would crowd them out.
    for (const Subset& columns : std::set{faint, all}) {
      for (int order = 2; order <= std::min<int>(kHighestOrder, std::ssize(columns)); ++order) {
        if (faint.empty() || sweep_work(table_, rows_, columns, order) > most_work) break;
        const SweepSettings settings{
            .order = order, .top = kSetsASweep, .max_log_p = bar(order), .threads = threads};
        for (const Link& link : sweep(table_, rows_, columns, settings)) {
          const Subset set = link.features();
          if (!common(set, faint).empty() && std::ranges::count(found, set) == 0 &&
              weakest_log_p(table_, rows_, set) < bar(order))
            found.push_back(set);
        }
      }
    }
    return found;
  }

  // Adds a clause to `seeds` for each joint value of `set` where a class is far from its base rate.
  void add_cells(const Subset& set, std::multimap<Code, std::pair<Literals, int>>& seeds) const {
    const auto classes = static_cast<size_t>(outcome_.classes);
    std::map<size_t, std::vector<double>> cells;
    std::vector<double> shares(classes);
    for (size_t r = 0; r < table_.rows(); ++r) {
      const size_t cell = cell_of(set, table_.arities(), table_.row(r));
      ++cells.try_emplace(cell, classes).first->second[outcome_.codes[r]];
      shares[outcome_.codes[r]] += 1 / static_cast<double>(table_.rows());
    }
    std::vector<Code> state(parts_.size());
    for (const auto& [cell, counts] : cells) {
      write_cell(cell, set, table_.arities(), state);
      const Literals literals = concatenated(set, [&](int c) { return parts_[c][state[c]]; });
      const double rows = sum_of(counts);
      for (size_t k = 0; k < classes; ++k) {
        const double excess = counts[k] - rows * shares[k];
        if (std::abs(excess) > kSeedErrors * std::sqrt(rows * shares[k] * (1 - shares[k])))
          seeds.emplace(k, std::pair(literals, excess > 0 ? 1 : -1));
      }
    }
  }

 private:
  Table coarse_table(const std::map<int, Literals>& columns) {
    std::vector<std::vector<Code>> codes;
    std::vector<int> arities;
    for (const auto& [column, column_bits] : columns) {
      const Parts& parts = parts_.emplace_back(parts_of_column(bits_, column_bits));
      arities.push_back(static_cast<int>(parts.size()));
      auto& column_codes = codes.emplace_back(outcome_.codes.size());
      for (size_t part = 1; part < parts.size(); ++part)
        for_each_row(bits_.rows_with_all(parts[part]), [&](size_t r) { column_codes[r] = part; });
    }
    return Table::of_columns(std::move(codes), std::move(arities));
  }

  double bar(int order) const { return std::log(kInteractionAlpha / choose(parts_.size(), order)); }

  const BitColumns& bits_;
  Outcome outcome_;
  std::vector<Parts> parts_;
  Table table_;
  Partition rows_;
};

// Each input bit's G statistic against the class; infinite for bits that the clauses `seeds` use.
std::vector<double> bit_statistics(const Samples& samples, const Examples& examples,
                                   const WeightedClauses& seeds, std::uint64_t seed) {
  examples.require_rows(samples.size());
  require_clauses(seeds, samples.features(), examples.outcome.classes);
  const WeightedRows sample = sample_rows(examples, kCountedRows, seed);
  const BitColumns columns(samples, sample.rows);
  const auto classes_in = [&](std::span<const Word> rows) {
    std::vector<double> counts(examples.outcome.classes);
    for_each_row(rows, [&](size_t i) {
      counts[examples.outcome.codes[sample.rows[i]]] += sample.weights[i];
    });
    return counts;
  };
  const auto all = classes_in(columns.all());
  std::vector<double> statistics(samples.features());
  for (size_t bit = 0; bit < statistics.size(); ++bit) {
    checkpoint();
    statistics[bit] = split_statistic(classes_in(columns.rows_with(bit)), all);
  }
  for (const size_t literal : seeds.clauses.literals)
    statistics[literal % statistics.size()] = INFINITY;
  return statistics;
}

}  // namespace

WeightedClauses interaction_clauses(const Samples& samples, std::span<const int> columns,
                                    const Examples& examples, std::uint64_t seed, int threads) {
  examples.require_rows(samples.size());
  require(columns.size() == samples.features(), "each bit needs a column");
  std::map<int, Literals> bits_of_column;
  for (std::uint32_t bit = 0; bit < columns.size(); ++bit)
    bits_of_column[columns[bit]].push_back(bit);
  const std::vector<Row> rows = sample_rows(examples, kCountedRows, seed).rows;
  const BitColumns bits(samples, rows);
  const double most_work = kSweepWork + kSweepWorkAnEntry * rarer_entries(bits, bits_of_column);
  // Skips a table too wide to search for pairs even at the top speed, `kBlockBits` rows per cycle.
  const double pairs = choose(bits_of_column.size(), 2);
  if (pairs * static_cast<double>(rows.size()) / kBlockBits > most_work) return {};

  const std::vector<Code> labels = gathered(examples.outcome.codes, rows);
  const InteractionSearch search(bits, bits_of_column, {labels, examples.outcome.classes});
  std::multimap<Code, std::pair<Literals, int>> seeds;
  for (const Subset& set : search.sets(most_work, threads)) search.add_cells(set, seeds);
  WeightedClauses clauses;
  for (const auto& [label, cell] : seeds) clauses.add(cell.first, label, cell.second);
  return clauses;
}

std::vector<int> bits_to_read(const Samples& samples, const Examples& examples,
                              const WeightedClauses& seeds, std::uint64_t seed) {
  Subset bits = first_features(samples.features());
  const size_t most = std::max(kBitsAlwaysRead, samples.size() / kRowsABit);
  if (bits.size() <= most) return bits;
  const std::vector<double> statistics = bit_statistics(samples, examples, seeds, seed);
  return sorted(highest_by(bits, [&](int bit) { return statistics[bit]; }, most));
}

std::vector<int> significant_bits(const Samples& samples, const Examples& examples,
                                  const WeightedClauses& seeds, std::uint64_t seed) {
  const std::vector<double> statistics = bit_statistics(samples, examples, seeds, seed);
  const double bar = std::log(kInteractionAlpha / static_cast<double>(samples.features()));
  const double freedom = std::max(1, examples.outcome.classes - 1);
  return filtered(first_features(samples.features()), [&](int bit) {
    return !std::isfinite(statistics[bit]) || log_chi_squared_tail(statistics[bit], freedom) <= bar;
  });
}

}  // namespace fsee
