#include <map>

#include "fsee/interactions/screen.hpp"
#include "fsee/math/cholesky.hpp"
#include "fsee/terms/response.hpp"
#include "paths.hpp"
#include "random_problems.hpp"

using namespace fsee;

namespace {

// The sum of squares that indicators of the joint values of each of `sets` explain, and their rank.
std::pair<double, double> sum_explained(const Table& table, const Scores& scores,
                                        const Subset& whole, const std::vector<Subset>& sets,
                                        int missing) {
  std::map<std::pair<size_t, size_t>, size_t> places;
  std::vector<std::pair<std::vector<size_t>, double>> rows;
  for (const Row r : scores.rows) {
    if (std::ranges::any_of(whole, [&](int f) { return table.column(f)[r] == missing; })) continue;
    auto& [own, score] = rows.emplace_back(std::vector<size_t>(), scores.values[r]);
    for (size_t s = 0; s < sets.size(); ++s) {
      const std::pair key(s, cell_of(sets[s], table.arities(), table.row(r)));
      own.push_back(places.emplace(key, places.size()).first->second);
    }
  }
  Matrix gram(places.size(), places.size());
  std::vector<double> sums(places.size());
  for (const auto& [own, score] : rows) {
    for (const size_t i : own) {
      sums[i] += score;
      for (const size_t j : own) ++gram[i][j];
    }
  }
  const Cholesky factor(std::move(gram), std::vector(sums.size(), 1e-6));
  factor.whiten(sums);
  return {dot(sums, sums), factor.rank()};
}

// Scores of -1 and 1 in turn, which have no skew and need no rounding.
Scores alternating(size_t rows) {
  return {rows_up_to(rows), mapped(rows_up_to(rows), [](Row r) { return r % 2 * 2.0 - 1; })};
}

Table uniform_table(const std::vector<int>& arities, size_t rows, Random& random) {
  Table table(arities);
  table.append(random_rows(arities, rows, random));
  return table;
}

}  // namespace

TEST_CASE("a departure is what a set's table adds to its margins, on complete cases") {
  Random random(1);
  for (const auto& arities :
       std::vector<std::vector<int>>{{3}, {2, 2}, {4, 4}, {3, 9}, {4, 3, 2}}) {
    const Table table = uniform_table(arities, 600, random);
    const Scores scores = alternating(table.rows());
    const Subset set = first_features(arities.size());
    for (const int missing : {-1, 2}) {
      const Study study{table, std::vector(arities.size(), missing)};
      const auto [full, cells] = sum_explained(table, scores, set, {set}, missing);
      const auto [parts, rank] =
          sum_explained(table, scores, set, subsets_of(set, set.size() - 1), missing);
      const Significance test = Departures(study, scores).of(set)[0];
      CHECK(test.expected == cells - rank);
      CHECK(std::abs(test.statistic - (full - parts)) < 0.02);
    }
  }
}

TEST_CASE("the screen passes each pair whose departure reaches the bar, and few others") {
  Random random(2);
  // The last is wide enough to be counted by rows.
  for (const auto& [features, values, rows] :
       {std::array{40, 2, 300}, {40, 4, 900}, {24, 6, 900}, {280, 3, 400}}) {
    std::vector<int> arities(features, values);
    arities[0] = 2;
    const Table table = uniform_table(arities, rows, random);
    const Scores scores = alternating(rows);
    const Study study{table,
                      mapped(first_features(features), [&](int f) { return f % 3 == 0 ? 2 : -1; })};
    constexpr double kBar = 1;
    Departures departures(study, scores);
    std::vector<Subset> reached;
    for (const Subset& pair : subsets_of(first_features(features), 2)) {
      const Significance test = departures.of(pair)[0];
      if (std::sqrt(test.statistic) - std::sqrt(test.expected) > kBar + 0.01)
        reached.push_back(pair);
    }
    std::vector<Subset> first;
    on_every_path([&] {
      const auto entries = screen_departures(study, scores, first_features(features), kBar, 1,
                                             {.order = 2, .top = 100'000, .threads = 2});
      const auto passed = sorted(mapped(entries, &Shortlist::Entry::second));
      CHECK(std::ranges::includes(passed, reached));
      CHECK(passed.size() < 2 * reached.size() + 20);
      CHECK(passed == (first.empty() ? first = passed : first));
    });
    CHECK(!reached.empty());
  }
}

TEST_CASE("the screen finds a triple within each value of a given column") {
  Random random(3);
  const Table table = uniform_table(std::vector(30, 3), 2000, random);
  const auto values = mapped(rows_up_to(table.rows()), [&](Row r) {
    const auto row = table.row(r);
    return (row[0] + row[4] + row[11] + row[20]) % 3 + 2 * row[5] + 3 * random.uniform();
  });
  const Study study{table, std::vector(30, -1), {0}};
  on_every_path([&] {
    const auto best = screen_departures(study, {rows_up_to(table.rows()), values},
                                        without(first_features(30), {0}), 2, 1, {.order = 3});
    CHECK(best.at(0).second == Subset{4, 11, 20});
  });
}
