#include <doctest/doctest.h>

#include "fsee/network/term_scorer.hpp"

#include "random_problems.hpp"

using namespace fsee;

namespace {

void check_against_a_scan(TermScorer::Explained found, const Table& table, const Subset& term,
                          const std::vector<double>& residuals) {
  std::map<size_t, std::vector<double>> cells;
  for (size_t r = 0; r < table.rows(); ++r)
    cells[cell_of(term, table.arities(), table.row(r))].push_back(residuals[r]);
  double explained = 0;
  for (const auto& [cell, values] : cells)
    explained += sum_of(values) * sum_of(values) / static_cast<double>(values.size());
  CHECK(found.cells == static_cast<double>(cells.size()));
  CHECK(found.squared_error == doctest::Approx(explained).epsilon(1e-10));
}

}  // namespace

TEST_CASE("scoring a base's extensions together agrees with scanning the rows for each") {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    std::vector<int> arities(8);
    for (int& arity : arities) arity = 1 + static_cast<int>(random.below(seed % 2 == 0 ? 3 : 20));
    const Table table = uneven_table(arities, 1 + random.below(200), random);
    TermScorer scorer(table, without(first_features(8), {static_cast<int>(random.below(8))}));
    REQUIRE(std::ranges::is_sorted(gathered(arities, scorer.columns())));
    for (size_t size = 0; size <= 3; ++size) {
      std::vector<double> residuals(table.rows());
      for (double& residual : residuals) residual = random.uniform() - 0.3;
      scorer.start(residuals);
      const auto bases = subsets_of(first_features(8), size);
      for (int trial = 0; trial < 2; ++trial) {
        const Subset& base = bases[random.below(bases.size())];
        check_against_a_scan(scorer.explained_by(base), table, base, residuals);
        const size_t count = random.below(8);
        const auto found = scorer.extensions(base, count);
        REQUIRE(found.size() == count);
        for (size_t c = 0; c < count; ++c)
          check_against_a_scan(found[c], table, joined(base, {scorer.columns()[c]}), residuals);
      }
    }
  }
}
