#include "fsee/search/parents.hpp"

#include <map>
#include <set>

#include "fsee/base/indexing.hpp"
#include "fsee/count/sweep.hpp"
#include "fsee/search/constants.hpp"

namespace fsee {
namespace {

// The single feature whose log p is furthest below its significance threshold, if any is below.
std::optional<Link> best_single(const Table& table, const Partition& given, const Subset& others,
                                const ParentSearch& search) {
  std::map<double, Subset> by_bar;
  for (const int feature : others) by_bar[search.bars[feature]].push_back(feature);
  std::optional<Link> best;
  double margin = 0;
  for (const auto& [bar, features] : by_bar) {
    if (auto found = refute(table, given, features, {.bar = bar - margin})) {
      margin = bar - found->log_p;
      best = std::move(found);
    }
  }
  return best;
}

// Whether even the `order` features of fewest values would split the rows too finely to test.
bool too_few_rows(const Table& table, const Partition& given, const Subset& others, int order) {
  if (std::ssize(others) < order) return true;
  std::vector<int> arities = gathered(table.arities(), others);
  std::partial_sort(arities.begin(), arities.begin() + order, arities.end());
  const double cells = cell_count(first_features(order), arities);
  Row largest = 0;
  for (size_t c = 0; c < given.cells().size(); ++c) largest = std::max(largest, given.cell_size(c));
  return largest < search::kFewestRowsAPart * cells;
}

// The smallest set of `others` that significantly improves on the parents. If there is none,
// `result` says how far the search went.
std::optional<Link> lowest_refutation(const Table& table, Partition given, const Subset& others,
                                      const ParentSearch& search, ParentSet& result) {
  given.drop_pure_cells();
  result.exact = given.rows().empty();
  result.short_of_rows = false;
  result.order = 1;
  if (result.exact) return std::nullopt;
  if (auto single = best_single(table, given, others, search)) return single;
  for (int order = 2; order <= search.max_order; result.order = order++) {
    const double bar = search.budget.bar(others.size(), order);
    result.short_of_rows = too_few_rows(table, given, others, order) || !refutable(given, bar);
    const double work = sweep_work(table, given, others, order);
    const double most_work =
        result.parents.empty() ? search.work : std::min(search.work, search.work_with_parents);
    if (result.short_of_rows || work > std::max(most_work, order == 2 ? search.pair_work : 0))
      break;
    start_order(search.watch, order, work);
    auto found =
        refute(table, given, others,
               {.order = order, .bar = bar, .threads = search.threads, .watch = search.watch});
    if (found) return found;
    if (stopped(search.watch)) break;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Link> prune(const Table& table, const Partition& rows, Subset features,
                        std::span<const double> bars) {
  // Tests each feature given the rest. Recursing on halves takes n log n sorts for n features.
  std::vector<Link> parents;
  const auto test_each = [&](auto self, const Partition& given, const Subset& some) -> void {
    checkpoint();
    if (some.size() == 1) {
      parents.push_back(Link::of(some, significance(table, given, some)));
      return;
    }
    const Subset front(some.begin(), some.begin() + std::ssize(some) / 2);
    const Subset back = without(some, front);
    self(self, given.given(table, back), front);
    self(self, given.given(table, front), back);
  };
  while (!features.empty()) {
    parents.clear();
    test_each(test_each, rows, features);
    const auto shortfall = [&](const Link& p) { return p.log_p - bars[p.feature]; };
    const Link weakest = std::ranges::max(parents, {}, shortfall);
    if (shortfall(weakest) <= 0) return parents;
    std::erase(features, weakest.feature);
  }
  return {};
}

ParentSet find_parents(const Table& table, const Partition& rows, const Subset& start,
                       const ParentSearch& search) {
  ParentSet result;
  std::set<Subset> tried;
  for (Subset features = start;;) {
    result.parents = prune(table, rows, features, search.bars);
    features = features_of(result.parents);
    if (!tried.insert(features).second) break;
    const auto found = lowest_refutation(table, rows.given(table, features),
                                         without(search.candidates, features), search, result);
    if (!found) break;
    features = joined(features, found->features());
    result.too_large = cell_count(features, table.arities()) > search.max_cells;
    if (result.too_large) break;
    if (!found->partners.empty()) result.interactions.push_back(found->features());
  }
  const Subset kept = features_of(result.parents);
  std::erase_if(result.interactions, [&](const Subset& set) { return !within(set, kept); });
  return result;
}

}  // namespace fsee
