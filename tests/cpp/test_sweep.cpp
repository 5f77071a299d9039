#include <map>

#include "fsee/count/sweep.hpp"
#include "paths.hpp"
#include "random_problems.hpp"

using namespace fsee;

namespace {

// Each feature has a random commonest value, in from none to most of the rows.
Table skewed_table(const std::vector<int>& arities, size_t rows, Random& random) {
  std::vector<Code> codes = random_rows(arities, rows, random);
  for (size_t f = 0; f < arities.size(); ++f) {
    const double share = 0.95 * random.uniform();
    const auto commonest = static_cast<Code>(random.below(arities[f]));
    for (size_t r = 0; r < rows; ++r) {
      if (random.uniform() < share) codes[r * arities.size() + f] = commonest;
    }
  }
  Table table(arities);
  table.append(codes);
  return table;
}

std::vector<int> in_turn(const std::vector<int>& arities, size_t features) {
  std::vector<int> all(features);
  for (size_t f = 0; f < features; ++f) all[f] = arities[f % arities.size()];
  return all;
}

struct SweepCase {
  std::vector<int> arities;
  size_t features, rows;
  int order;
  int classes = 2, strata = 1;
};

void check_against_sorted_rows(const SweepCase& spec, Random& random) {
  INFO("features ", spec.features, ", rows ", spec.rows, ", order ", spec.order);
  std::vector<int> arities = in_turn(spec.arities, spec.features);
  arities.insert(arities.begin(), {spec.classes, spec.strata});
  const Table table = skewed_table(arities, spec.rows, random);
  const Partition rows = Partition(table.outcome(0)).refined(table, {1});
  const Subset features = without(first_features(table.features()), {0, 1});
  std::vector<std::pair<Loss, Subset>> all;
  for (const Subset& subset : subsets_of(features, spec.order)) {
    const Partition before = rows.refined(table, Subset(subset.begin(), subset.end() - 1));
    all.emplace_back(before.loss_with(table.outcome(subset.back())), subset);
  }
  std::ranges::sort(all);

  constexpr size_t kTop = 3, kOfEachSize = 2 * (kTop + 1);
  std::vector<Shortlist::Entry> best, best_by_size;
  std::map<double, size_t> taken;
  for (const auto& [loss, subset] : all) {
    if (best.size() < kTop) best.emplace_back(loss, subset);
    double size = 1;
    for (const int feature : subset) size *= effective_arity(table, feature);
    if (taken[size]++ < kOfEachSize) best_by_size.emplace_back(loss, subset);
  }
  on_every_path([&] {
    SweepSettings settings{.order = spec.order, .top = kTop, .by = RankBy::kStatistic};
    CHECK(screen(table, rows, features, settings) == best);
    settings.by = RankBy::kSignificance;
    settings.threads = 2;
    CHECK(screen(table, rows, features, settings) == best_by_size);
  });
}

}  // namespace

TEST_CASE("a sweep shortlists exactly what sorting the rows would") {
  Random random(2);
  const std::vector<SweepCase> cases{
      {{2, 3, 16, 1}, 90, 300, 1, 3, 2},
      {{2}, 37, 33, 2},
      {{3}, 37, 500, 2, 2, 3},
      {{3, 2, 5, 1, 16, 20}, 25, 700, 2, 4},
      {{16, 9}, 40, 1000, 2},  // over several pages
      {{3}, 270, 300, 2},      // by adding up rows
      {{8, 8, 7, 3}, 90, 900, 2, 3, 2},
      {{2}, 22, 400, 3},
      {{3}, 22, 600, 3, 3},
      {{4, 2, 3, 20, 1}, 19, 900, 3, 2, 2},
      {{2, 3}, 12, 500, 4},
      {{2}, 10, 900, 5, 3},
      {{1}, 6, 50, 3},
      {{2, 3}, 6, 1, 2},
      {{2, 3}, 5, 3 * NLogN::kTabled, 3},
  };
  for (const SweepCase& spec : cases) check_against_sorted_rows(spec, random);
}

TEST_CASE("a sweep counts past sixteen bits") {
  // Enough planes to be counted by adding up rows, of which one holds half of a large class.
  constexpr size_t kRows = 140'000, kFeatures = 36;
  std::vector<std::vector<Code>> columns(kFeatures + 1, std::vector<Code>(kRows));
  for (size_t r = 0; r < kRows; ++r) {
    columns[0][r] = r % 2;
    for (size_t f = 1; f < kFeatures; ++f) columns[f][r] = r % 2 == 0 && r % (f + 50) == 0 ? 1 : 0;
    columns[kFeatures][r] = r < 301 ? 1 : 0;
  }
  const Table table = Table::of_columns(std::move(columns), in_turn({16}, kFeatures + 1));
  const Partition rows(table.outcome(kFeatures));
  const SweepSettings settings{.order = 2, .top = 1000, .by = RankBy::kStatistic};
  for (const auto& [loss, pair] : screen(table, rows, first_features(kFeatures), settings)) {
    if (pair[0] == 0 && pair[1] < 4) CHECK(loss == rows.refined(table, pair).loss());
  }
}

TEST_CASE("absent and rare values do not count in full") {
  std::vector<Code> column(100, 1);
  std::fill_n(column.begin(), 30, 3);
  std::vector columns(2, column);
  columns[1][0] = 0, columns[1][1] = 2;
  const Table table = Table::of_columns(std::move(columns), {4, 4});
  CHECK(effective_arity(table, 0) == 2);
  CHECK(effective_arity(table, 1) == 2.5);
}

TEST_CASE("shards find what one sweep finds") {
  Random random(3);
  for (const auto& [order, width] : {std::pair(1, 9), {2, 200}, {3, 20}, {4, 9}}) {
    const Table table = random_table(in_turn({3, 2, 20, 1, 3, 2, 16, 2, 2}, width), 200, random);
    const Partition rows(table.outcome(0));
    const Subset features = without(first_features(table.features()), {0});
    SweepSettings settings{.order = order, .top = 4};
    const auto whole = sweep(table, rows, features, settings);
    std::vector<Shortlist::Entry> screened;
    for (settings.shards = 3; settings.shard < settings.shards; ++settings.shard) {
      for (const auto& entry : screen(table, rows, features, settings)) screened.push_back(entry);
    }
    CHECK(std::ranges::equal(rank(table, rows, screened, settings), whole, {}, &Link::features,
                             &Link::features));
  }
}
