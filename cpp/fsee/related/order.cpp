#include "fsee/related/order.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/base/random.hpp"
#include "fsee/data/ranks.hpp"
#include "fsee/related/constants.hpp"

namespace fsee {
namespace {

using namespace related;

// Whether `column` changes, and only one way, between `order[i]` and the next row for each i of
// `places`. One change in 20 may go back. If `is_first`, labels may come in any order, each once.
bool sorts(const Compared& column, std::span<const Row> order, std::span<const Row> places,
           bool is_first) {
  std::array<size_t, 2> ways{};
  std::vector<bool> left(is_first && !column.is_ordered() ? kMaxArity + 1 : 0);
  bool returns = left.empty();
  const auto goes_both_ways = [&](size_t spare) {
    return returns && 20 * std::ranges::min(ways) > ways[0] + ways[1] + spare;
  };
  for (const Row i : places) {
    const double now = column[order[i]];
    const double next = column[order[i + 1]];
    if (!std::islessgreater(now, next)) continue;
    ++ways[now < next ? 1 : 0];
    if (!returns) left[static_cast<size_t>(now)] = true, returns = left[static_cast<size_t>(next)];
    if (goes_both_ways(kMostTies)) return false;
  }
  return ways[0] + ways[1] > 0 && !goes_both_ways(0);
}

// The places in `columns` of those that the rows are sorted by: a first, one within its ties, and
// so on.
Subset sort_keys(std::span<const Compared> columns, std::span<const Row> order) {
  Subset keys;
  std::vector<Row> places = rows_up_to(order.size() - 1);
  while (places.size() >= order.size() / 4) {
    const Subset found = filtered(first_features(columns.size()), [&](int j) {
      return sorts(columns[j], order, places, keys.empty());
    });
    if (found.empty()) break;
    keys = joined(keys, found);
    std::erase_if(places, [&](Row i) {
      return std::ranges::any_of(found,
                                 [&](int j) { return !columns[j].same(order[i], order[i + 1]); });
    });
  }
  return keys;
}

// Neighbours in `order`. The control is `lag` rows on or, if that is 0, a row with the neighbour's
// target.
std::vector<Trio> neighbours_in(std::span<const Row> order, size_t lag, Outcome target) {
  Random random(0);
  std::vector<Row> places = rows_up_to(order.size() - std::max<size_t>(lag, 1), kSampledRows);
  random.shuffle(std::span(places));
  std::vector<std::vector<Row>> by_target(target.classes);
  for (const Row i : places) by_target[target.codes[order[i + 1]]].push_back(order[i + 1]);
  return mapped(places, [&](Row i) {
    const std::vector<Row>& alike = by_target[target.codes[order[i + 1]]];
    return Trio{order[i], order[i + 1],
                lag > 0 ? order[i + lag] : alike[random.below(alike.size())]};
  });
}

}  // namespace

std::vector<Row> order_of(std::span<const double> times) {
  const auto known = mapped(times, [](double time) { return std::isnan(time) ? INFINITY : time; });
  const Ranking ranking(known);
  return concatenated(numbers_below<size_t>(ranking.runs()), [&](size_t i) {
    return sorted(std::vector(ranking.run(i).begin(), ranking.run(i).end()));
  });
}

Series series_along(const Table& table, const Target& target, const Subset& features,
                    std::vector<Row> order, int clock) {
  Series series{
      {.kind = Kinship::Kind::kSeries, .chains = Chains::of_series(order), .clock = clock}};
  if (order.size() < 2 * kMostLag || features.empty()) return series;
  auto columns = mapped(features, [&](int f) { return Compared(table, f); });
  columns.emplace_back(target);
  const Subset keys = sort_keys(columns, order);
  series.kinship.by_class = !target.real && contains(keys, static_cast<int>(features.size()));
  // Whatever depends on a sort key is alike in neighbours, but no more than in rows a little apart.
  const size_t lag = std::clamp(order.size() / 64, kLeastLag, kMostLag);
  const auto trends = filtered(keys, [&](int j) { return columns[j].is_real(); });
  const bool is_timed = clock >= 0 || trends.size() >= kFewestTrends;
  const auto likenesses = [&](std::span<const Row> rows, bool is_sorted) {
    const std::vector<Trio> trios = neighbours_in(rows, is_sorted ? lag : 0, target.outcome);
    return mapped(first_features(features.size()), [&](int j) {
      return contains(keys, j) && is_sorted && features[j] != clock ? Likeness()
                                                                    : columns[j].likeness(trios);
    });
  };
  const auto total = [](std::span<const Likeness> all) {
    return sum_of(all, [](const Likeness& each) { return each.is_clear() ? each.errors : 0; });
  };
  std::vector<Likeness> found =
      likenesses(order, !keys.empty() && (!is_timed || series.kinship.by_class));

  // Labels that differ in neighbours more than by chance take turns, as several cities' days do.
  const std::vector<Trio> trios = neighbours_in(order, 0, target.outcome);
  const auto turns = [&](int j) {
    return table.values(features[j]) ? 0 : -columns[j].likeness(trios, true).errors;
  };
  const int turning = std::ranges::max(first_features(features.size()), {}, turns);
  if (turns(turning) > kLikenessErrors) {
    const auto labels = table.column(features[turning]);
    Chains chains = Chains::of_units(std::vector<Row>(labels.begin(), labels.end()), order);
    if (auto within = likenesses(chains.rows, true); total(within) > total(found)) {
      found = std::move(within);
      series.kinship.chains = std::move(chains), series.kinship.columns = {features[turning]};
    }
  }
  const Subset clear =
      filtered(first_features(found.size()), [&](int j) { return found[j].is_clear(); });
  series.slow = gathered(features, highest_by(clear, [&](int j) { return found[j].share; }));
  return series;
}

bool lists_equal_rows_together(const Table& table, const Target& target, const Subset& features,
                               std::span<const Row> order) {
  const auto holds_in = [&](std::span<const Compared> columns) {
    const std::vector<Row> firsts = first_alike(columns, order.size());
    size_t runs = 0;
    size_t distinct = 0;
    for (size_t i = 0; i < order.size(); ++i) {
      runs += i == 0 || firsts[order[i]] != firsts[order[i - 1]] ? 1 : 0;
      distinct += firsts[order[i]] == order[i] ? 1 : 0;
    }
    return runs == distinct && 10 * runs < 9 * order.size();
  };
  auto columns = mapped(features, [&](int f) { return Compared(table, f); });
  if (holds_in(columns)) return true;
  columns.emplace_back(target);
  return holds_in(columns);
}

std::vector<Row> stretches_of(const Kinship& series, Outcome classes) {
  const std::vector<Row> runs = series.by_class
                                    ? std::vector<Row>(classes.codes.begin(), classes.codes.end())
                                    : series.chains.numbers();
  const Chains chains = Chains::of_units(runs, series.chains.rows);
  std::vector<Row> stretches(runs.size());
  for (size_t number = 0; number < chains.count(); ++number) {
    const auto rows = chains.chain(number);
    for (size_t i = 0; i < rows.size(); ++i)
      stretches[rows[i]] = static_cast<Row>(i * kStretches / rows.size());
  }
  return stretches;
}

}  // namespace fsee
