#include "fsee/data/edges.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fsee/data/observations.hpp"
#include "fsee/data/ranks.hpp"

namespace fsee {
namespace {

// A bin edge may shift from its quantile by this share of a bin's rows. More gives edges of fewer
// digits, and bins of less even size.
constexpr double kSlack = 0.05;

// Adds the cuts that split a run of values, which starts at `offset`, into `parts` of like size.
void split_run(std::span<const std::int64_t> counts, size_t offset, int parts,
               std::vector<Cut>& cuts) {
  std::vector<std::int64_t> below(counts.size() - 1);  // the rows below each gap between values
  std::partial_sum(counts.begin(), counts.end() - 1, below.begin());
  const auto rows_below = [&](size_t gap) { return static_cast<double>(below[gap]); };
  const auto first_gap_from = [&](double rows) {
    return static_cast<size_t>(
        std::ranges::lower_bound(below, static_cast<std::int64_t>(std::ceil(rows))) -
        below.begin());
  };
  const double size = static_cast<double>(below.back() + counts.back()) / std::max(parts, 1);
  for (int part = 1; part < parts; ++part) {
    const double goal = size * part;
    size_t nearest = std::min(first_gap_from(goal), below.size() - 1);
    if (nearest > 0 && (rows_below(nearest - 1) + rows_below(nearest)) / 2 >= goal) --nearest;
    const size_t first = std::min(nearest, first_gap_from(goal - kSlack * size));
    const size_t end = std::max(nearest + 1, first_gap_from(goal + kSlack * size));
    cuts.push_back({offset + first, offset + end - 1});
  }
}

std::vector<double> quantile_edges(std::span<const double> values, int bins) {
  const Ranking ranking(values);
  std::vector<std::int64_t> counts(ranking.runs());
  std::adjacent_difference(ranking.ends.begin(), ranking.ends.end(), counts.begin());
  return sorted_distinct(mapped(quantile_cuts(counts, bins), [&](Cut cut) {
    return values[ranking.run(std::midpoint(cut.first, cut.last))[0]];
  }));
}

}  // namespace

template <class T>
Edges<T>::Edges(std::vector<T> edges, bool right) : edges_(std::move(edges)), right_(right) {
  require(edges_.size() < kMaxArity, "a column has at most 65,535 bins");
  require(std::ranges::none_of(edges_, [](T edge) { return std::isnan(edge); }) &&
              std::ranges::is_sorted(edges_),
          "the edges must be numbers in rising order");
}

template <class T>
void Edges<T>::code(Strided<T> values, std::span<Code> out) const {
  // A binary search without branches, since the side that a value falls on is unpredictable.
  const auto code_by = [&](auto passes) {
    for (size_t i = 0; i < values.size; ++i) {
      const T value = values[i];
      size_t bin = 0;
      for (size_t left = edges_.size() + 1; left > 1; left -= left / 2) {
        bin += left / 2 * static_cast<size_t>(passes(value, edges_[bin + left / 2 - 1]));
      }
      out[i] = static_cast<Code>(std::isnan(value) ? bins() : bin);
    }
  };
  right_ ? code_by(std::greater()) : code_by(std::greater_equal());
}

template class Edges<double>;
template class Edges<std::int64_t>;
template class Edges<std::uint64_t>;

std::vector<Code> bin_each(std::span<const double> values, std::span<const double> edges,
                           std::span<const std::int64_t> ends, bool right) {
  require(values.size() == ends.size(), "each value needs its edges");
  std::vector<Code> codes(values.size());
  std::int64_t first = 0;
  for (size_t i = 0; i < values.size(); first = ends[i++]) {
    require(first <= ends[i] && ends[i] <= std::ssize(edges), "the ends do not fit the edges");
    const Edges<double> bins({edges.begin() + first, edges.begin() + ends[i]}, right);
    bins.code({reinterpret_cast<const std::byte*>(&values[i]), 1, sizeof(double)}, {&codes[i], 1});
  }
  return codes;
}

std::vector<Cut> quantile_cuts(std::span<const std::int64_t> counts, int bins) {
  require(bins >= 1 && bins <= kMaxArity, "the bins must number from 1 to 65,535");
  std::int64_t total = 0;
  std::int64_t most = 0;
  for (const std::int64_t count : counts) {
    require(count >= 1 && count < (std::int64_t{1} << 53) - total,
            "each value must occur at least once, and all together fewer than 2^53 times");
    total += count, most = std::max(most, count);
  }
  const auto rows = static_cast<double>(total);
  std::vector<size_t> bounds{0};  // the boundaries around each value that fills a bin alone
  double light_rows = rows;
  int light_bins = bins;
  for (size_t i = 0; i < counts.size() && static_cast<double>(most) * bins >= rows; ++i) {
    const auto count = static_cast<double>(counts[i]);
    if (count * bins < rows) continue;
    light_rows -= count;
    --light_bins;
    if (bounds.back() != i) bounds.push_back(i);
    bounds.push_back(i + 1);
  }
  if (bounds.back() != counts.size()) bounds.push_back(counts.size());

  std::vector<Cut> cuts;
  for (size_t b = 1; b + 1 < bounds.size(); ++b) cuts.push_back({bounds[b] - 1, bounds[b] - 1});
  const double size = light_rows / std::max(light_bins, 2);
  for (size_t b = 0; b + 1 < bounds.size(); ++b) {
    const auto run = counts.subspan(bounds[b], bounds[b + 1] - bounds[b]);
    if (run.size() < 2) continue;
    const auto in_run = static_cast<double>(sum_of<std::int64_t>(run, std::identity()));
    split_run(run, bounds[b], static_cast<int>(std::nearbyint(in_run / size)), cuts);
  }
  return cuts;
}

Levels levels_of(std::span<const double> values, int bins) {
  std::vector<double> tops = few_values(values, std::max(bins, 0));
  const bool distinct = values.empty() || !tops.empty();
  if (!tops.empty()) tops.pop_back();
  const Edges edges(distinct ? std::move(tops) : quantile_edges(values, bins), true);
  Levels levels{std::vector<Code>(values.size()), edges.bins(), distinct};
  edges.code(Strided<double>::of(values), levels.codes);
  return levels;
}

}  // namespace fsee
