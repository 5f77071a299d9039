#include "fsee/interactions/departure.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/interactions/constants.hpp"
#include "fsee/terms/regression.hpp"

namespace fsee {

void Study::validate() const {
  require(missing.size() == table.features(), "each feature needs a code for missing values");
  require_features(given, table.features());
}

Scores::Scores(std::span<const Row> scored, std::span<const double> raw)
    : rows(scored.begin(), scored.end()) {
  require(!raw.empty() && raw.size() == rows.size() && all_finite(raw), "each row needs a score");
  const double mean = mean_of(raw);
  const double deviation = std::sqrt(variance_of(raw));
  values = mapped(raw, [&](double x) {
    return static_cast<float>(deviation > 0 ? (x - mean) / deviation : 0);
  });
  skew = sum_of(values, [](double x) { return x * x * x; }) / static_cast<double>(3 * raw.size());
}

// Gives each of `rows` a number for its joint value of `features`, and returns a bound on those.
Row Departures::number_cells(const Subset& features, std::span<const Row> rows,
                             std::vector<Row>& cells) const {
  const Table& table = study_.table;
  cells.assign(rows.size(), 0);
  size_t count = 1;
  for (const int feature : features) {
    const Code* const codes = table.column(feature).data();
    const Row arity = table.arity(feature);
    if (count * arity > 4 * table.rows()) {  // most cells are empty, so number only the others
      std::vector<std::uint64_t> keys(rows.size());
      for (size_t i = 0; i < rows.size(); ++i)
        keys[i] = std::uint64_t{cells[i]} * arity + codes[rows[i]];
      const auto distinct = sorted_distinct(keys);
      for (size_t i = 0; i < rows.size(); ++i)
        cells[i] = std::ranges::lower_bound(distinct, keys[i]) - distinct.begin();
      count = distinct.size();
      continue;
    }
    if (rows.size() == table.rows() && rows.data() == scores_.rows.data()) {
      for (size_t i = 0; i < rows.size(); ++i) cells[i] = cells[i] * arity + codes[i];
    } else {
      for (size_t i = 0; i < rows.size(); ++i) cells[i] = cells[i] * arity + codes[rows[i]];
    }
    count *= arity;
  }
  return count;
}

void Departures::tabulate(const Subset& set) {
  const Row count = number_cells(concatenated(std::array{study_.given, set}), scores_.rows, cells_);
  // Successive rows add to different copies of a small table, so that none waits for the last.
  const size_t copies = size_t{count} * 32 < cells_.size() ? 4 : 1;
  struct Tally {
    double sum;
    Row rows, last;
  };
  std::vector<Tally> tallies(count * copies);
  for (Row i = 0; i < cells_.size(); ++i) {
    Tally& tally = tallies[cells_[i] * copies + (i & (copies - 1))];
    tally.sum += scores_.values[i], ++tally.rows, tally.last = i;
  }
  examples_.clear(), sizes_.clear(), sums_.clear();
  for (size_t cell = 0; cell < count; ++cell) {
    const auto parts = std::span(tallies).subspan(cell * copies, copies);
    const double rows = sum_of(parts, &Tally::rows);
    const Row example = scores_.rows[std::ranges::max(parts, {}, &Tally::last).last];
    const auto lacks = [&](int f) { return study_.table.column(f)[example] == study_.missing[f]; };
    if (rows == 0 || std::ranges::any_of(set, lacks)) continue;
    examples_.push_back(example), sizes_.push_back(rows),
        sums_.push_back(sum_of(parts, &Tally::sum));
  }
}

// Returns the degrees of freedom that the margins leave. An empty cell takes one from those of a
// full table, and an empty cell of a margin gives one back.
double Departures::find_margins(const Subset& set) {
  const auto occupied = [&](const Subset& features, Margin& margin) {
    margin.sizes.assign(number_cells(features, examples_, margin.of_cell), 0);
    for (size_t c = 0; c < sizes_.size(); ++c) margin.sizes[margin.of_cell[c]] += sizes_[c];
    return static_cast<double>(std::ranges::count_if(margin.sizes, std::identity()));
  };
  margins_.resize(set.size());
  const double strata = occupied(study_.given, margins_[0]);
  const auto values = mapped(set, [&](int feature) { return occupied({feature}, margins_[0]); });
  double full = strata;
  double freedom = strata;
  for (const double count : values) full *= count, freedom *= count - 1;
  freedom -= full - static_cast<double>(sizes_.size());
  for (size_t i = 0; i < set.size(); ++i) {
    const Subset rest = concatenated(std::array{study_.given, without(set, {set[i]})});
    freedom += full / values[i] - occupied(rest, margins_[i]);
  }
  return std::min(freedom, static_cast<double>(sizes_.size()) - strata);
}

// Takes from the cells' `sums` their least-squares fit by the margins.
void Departures::backfit(std::vector<double>& sums) {
  for (int round = 0; round < interactions::kMostBackfits; ++round) {
    double gain = 0;
    for (Margin& margin : margins_) {
      margin.sums.assign(margin.sizes.size(), 0);
      for (size_t c = 0; c < sums.size(); ++c) margin.sums[margin.of_cell[c]] += sums[c];
      for (size_t c = 0; c < sums.size(); ++c) {
        const double mean = margin.sums[margin.of_cell[c]] / margin.sizes[margin.of_cell[c]];
        sums[c] -= sizes_[c] * mean, gain += sizes_[c] * mean * mean;
      }
    }
    if (gain < interactions::kBackfitted) return;
  }
}

std::array<Significance, 2> Departures::of(const Subset& set) {
  tabulate(set);
  const double freedom = sizes_.empty() ? 0 : find_margins(set);
  if (freedom < 1) return {};
  backfit(sums_);
  // Bernstein's denominator keeps a few rows of a rare class from filling the sum.
  double squares = 0;
  for (size_t c = 0; c < sums_.size(); ++c)
    squares += sums_[c] * sums_[c] / std::max(sizes_[c] + scores_.skew * sums_[c], sizes_[c] / 2);
  const Significance cells = chi_squared(squares, freedom);
  if (!study_.given.empty() || freedom == 1) return {cells, Significance{}};

  std::vector<double> product = sizes_;
  for (const int feature : set) {
    const auto codes = study_.table.column(feature);
    Average mean;
    for (size_t c = 0; c < sizes_.size(); ++c) mean.add(codes[examples_[c]], sizes_[c]);
    for (size_t c = 0; c < sizes_.size(); ++c) product[c] *= codes[examples_[c]] - mean.mean();
  }
  backfit(product);
  double score = 0;
  double information = 0;
  for (size_t c = 0; c < sizes_.size(); ++c)
    score += product[c] * sums_[c] / sizes_[c], information += product[c] * product[c] / sizes_[c];
  return {cells, chi_squared(std::min(squares, score * score / (information + 1)), 1)};
}

}  // namespace fsee
