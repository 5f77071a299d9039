#include <doctest/doctest.h>

#include <map>

#include "fsee/fs_ee/superset_test.hpp"
#include "paths.hpp"
#include "random_problems.hpp"

using namespace fsee;

namespace {

// The paper's rule for one superset, from a count of each row.
bool literally_refutes(const Table& table, Outcome y, const Subset& parents, const Subset& superset,
                       const SupersetSettings& settings) {
  const auto count = [&](const Subset& features) {
    std::map<size_t, std::vector<double>> cells;
    for (size_t r = 0; r < table.rows(); ++r) {
      const size_t cell = cell_of(features, table.arities(), table.row(r));
      ++cells.try_emplace(cell, y.classes).first->second[y.codes[r]];
    }
    return cells;
  };
  const auto coarse = count(parents), fine = count(superset);
  for (size_t r = 0; r < table.rows(); ++r) {
    const auto& a = coarse.at(cell_of(parents, table.arities(), table.row(r)));
    const auto& b = fine.at(cell_of(superset, table.arities(), table.row(r)));
    for (int c = 0; c < y.classes && sum_of(b) >= settings.literal_rows; ++c) {
      if (std::abs(a[c] / sum_of(a) - b[c] / sum_of(b)) > settings.epsilon) return true;
    }
  }
  return false;
}

}  // namespace

TEST_CASE("the literal rule refutes the sets that a count of every superset does") {
  struct Problem {
    std::vector<int> arities;
    size_t k;
    Row m;
    double epsilon;
  };
  size_t refuted = 0, standing = 0;
  for (const auto& [arities, k, m, epsilon] :
       {Problem{std::vector(20, 2), 1, 20, 0.08}, Problem{std::vector(9, 2), 2, 15, 0.25},
        Problem{{3, 2, 20, 3, 2, 4, 2}, 2, 10, 0.3}, Problem{std::vector(7, 2), 3, 5, 0.5}}) {
    for (int kind = 0; kind < 3; ++kind) {
      Random random(kind);
      const Table table = uneven_table(arities, 400, random);
      std::vector<Code> codes(table.rows());
      // Noise; three classes; and one class alone where the first two features are 0.
      for (size_t r = 0; r < codes.size(); ++r) {
        const bool is_pure = kind == 2 && table.column(0)[r] + table.column(1)[r] == 0;
        codes[r] = is_pure ? 0 : random.below(kind == 1 ? 3 : 2);
      }
      const Outcome y{codes, 3};
      const Subset all = first_features(arities.size());
      const auto sets = subsets_of(all, k);
      const SupersetSettings settings{.literal_rows = m, .epsilon = epsilon, .threads = 2};
      const auto expected = mapped(sets, [&](const Subset& parents) {
        return static_cast<int>(
            std::ranges::any_of(subsets_of(without(all, parents), k), [&](const Subset& added) {
              return literally_refutes(table, y, parents, joined(parents, added), settings);
            }));
      });
      on_every_path([&] {
        const auto verdicts = superset_test(table, Partition(y), sets, all, settings);
        for (size_t i = 0; i < sets.size(); ++i) {
          REQUIRE(verdicts[i].has_value() == (expected[i] != 0));
          ++(verdicts[i] ? refuted : standing);
          if (verdicts[i])
            CHECK(literally_refutes(table, y, sets[i], verdicts[i]->features(), settings));
        }
      });
    }
  }
  CHECK(std::min(refuted, standing) > 50);
}

TEST_CASE("one sweep for all the parent sets refutes those that a sweep for each does") {
  size_t refuted = 0, standing = 0;
  for (int seed = 0; seed < 12; ++seed) {
    Random random(seed);
    std::vector arities(12, 2);
    if (seed % 2 == 1) arities[5] = arities[6] = 3;
    const Table table = random_table(arities, seed < 6 ? 150 : 1500, random);
    // A faint parity of three or four, which no pair shows.
    std::vector<Code> y(table.rows());
    for (size_t r = 0; r < y.size(); ++r) {
      int sum = random.uniform() < (seed < 6 ? 0.2 : 0.4) ? 1 : 0;
      for (int f = 0; f < 3 + seed % 3 % 2; ++f) sum += table.column(f)[r];
      y[r] = sum % 2;
    }
    const Subset all = first_features(arities.size());
    const auto pairs = subsets_of(all, 2);
    const Partition rows({y, 2});
    const auto verdicts = superset_test(table, rows, pairs, all, {});
    for (size_t i = 0; i < pairs.size(); ++i) {
      CHECK(verdicts[i].has_value() ==
            refute_parents(table, rows, pairs[i], all, {}, {}).has_value());
      ++(verdicts[i] ? refuted : standing);
    }
  }
  CHECK(std::min(refuted, standing) > 50);
}

TEST_CASE("the superset test is the same on any threads") {
  Random random(1);
  const Table table = random_table(std::vector(8, 2), 400, random);
  std::vector<Code> y(table.rows());
  for (size_t r = 0; r < y.size(); ++r) y[r] = table.column(2)[r] ^ table.column(5)[r];
  const auto pairs = subsets_of(first_features(8), 2);
  for (const int threads : {1, 4}) {
    const auto verdicts =
        superset_test(table, Partition({y, 2}), pairs, first_features(8), {.threads = threads});
    for (size_t i = 0; i < pairs.size(); ++i) {
      CHECK(verdicts[i].has_value() == (pairs[i] != Subset{2, 5}));
    }
  }
}
