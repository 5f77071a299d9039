#include <doctest/doctest.h>

#include <cmath>
#include <set>
#include "fsee/model/additive.hpp"

#include "random_problems.hpp"

using namespace fsee;

namespace {

const std::vector<int> kArities{2, 3, 2, 4};
const AdditiveFit::Terms kTerms{{0, 1}, {1, 2}, {3}};

std::vector<double> sums_of_terms(const Table& table, double offset) {
  std::vector<double> targets;
  for (size_t r = 0; r < table.rows(); ++r) {
    const auto x = table.row(r);
    targets.push_back(offset + 2.0 * x[0] * x[1] - (x[1] == x[2] ? 3 : 0) + 0.5 * x[3] * x[3]);
  }
  return targets;
}

// Up to `most` terms, each of up to four columns.
Terms random_terms(size_t columns, size_t most, Random& random) {
  Terms terms;
  for (size_t left = random.below(most + 1); left > 0; --left) {
    Subset term(1 + random.below(4));
    for (int& column : term) column = static_cast<int>(random.below(columns));
    terms = with(terms, sorted_distinct(term));
  }
  return terms;
}

}  // namespace

TEST_CASE("an additive fit recovers overlapping terms, whatever the offset") {
  Random random(1);
  const Table table = random_table(kArities, 500, random);
  for (const double offset : {0.0, 1e8}) {
    const auto targets = sums_of_terms(table, offset);
    AdditiveFit fitter(table);
    const auto fit = fitter.fit(kTerms, targets);
    CHECK(fit.squared_error < 1e-4);
    for (const double error : fitter.residuals(kTerms, fit, targets)) CHECK(std::abs(error) < 1e-3);
    CHECK(fitter.fit({{0, 1}, {3}}, targets).squared_error > 100);
  }
}

TEST_CASE("an additive fit is least squares, and the same when its rows come in parts") {
  Random random(2);
  Table table = random_table(kArities, 200, random);
  std::vector<double> targets(600);
  for (double& target : targets) target = random.uniform();
  AdditiveFit growing(table);
  growing.fit(kTerms, std::span(targets).first(200));
  growing.keep_only({{0, 1}});
  table.append(random_rows(kArities, 400, random));
  const auto fit = growing.fit(kTerms, targets);
  CHECK(fit.squared_error ==
        doctest::Approx(AdditiveFit(table).fit(kTerms, targets).squared_error));

  const auto errors = growing.residuals(kTerms, fit, targets);
  CHECK(fit.squared_error ==
        doctest::Approx(std::inner_product(errors.begin(), errors.end(), errors.begin(), 0.0)));
  for (const Subset& term : kTerms) {
    std::map<size_t, double> by_cell;
    for (size_t r = 0; r < table.rows(); ++r) {
      by_cell[cell_of(term, kArities, table.row(r))] += errors[r];
    }
    for (const auto& [cell, total] : by_cell) CHECK(std::abs(total) < 1e-3);
  }
}

TEST_CASE("solving an additive fit directly leaves the same errors, with empty cells too") {
  for (const size_t rows : {8, 30, 400}) {
    Random random(rows);
    const Table table = random_table(kArities, rows, random);
    std::vector<double> targets(rows);
    for (double& target : targets) target = 100 + random.uniform();
    AdditiveFit iterated(table);
    AdditiveFit direct(table, AdditiveFit::Values::kAny);
    const auto expected = iterated.residuals(kTerms, iterated.fit(kTerms, targets), targets);
    const auto found = direct.residuals(kTerms, direct.fit(kTerms, targets), targets);
    for (size_t r = 0; r < rows; ++r) REQUIRE(std::abs(found[r] - expected[r]) < 1e-5);
  }
}

TEST_CASE("fitting all reductions at once agrees with iterating on each alone") {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const bool too_large_to_factor = seed % 20 == 0;
    std::vector<int> arities(7);
    for (int& arity : arities) arity = 1 + static_cast<int>(random.below(4));
    if (too_large_to_factor) arities[0] = arities[1] = 30;
    const size_t rows = too_large_to_factor ? 3000 : 1 + random.below(300);
    const Table table = too_large_to_factor ? random_table(arities, rows, random)
                                            : uneven_table(arities, rows, random);
    std::vector<double> targets(rows);
    for (double& target : targets) target = 100 + random.uniform();
    const Terms terms = too_large_to_factor ? Terms{{0, 1}, {2}} : random_terms(7, 6, random);

    AdditiveFit together(table, AdditiveFit::Values::kAny);
    const auto reductions = reductions_of(terms);
    const auto fits = together.fit_reductions(terms, reductions, targets);
    REQUIRE(fits.size() == reductions.size());
    for (size_t i = 0; i < fits.size(); ++i) {
      const Terms fewer = reductions[i].applied(terms);
      AdditiveFit alone(table);
      const auto fit = alone.fit(fewer, targets);
      REQUIRE(fits[i].filled == fit.filled);
      CHECK(std::abs(fits[i].squared_error - fit.squared_error) < 1e-7);
      const auto expected = alone.residuals(fewer, fit, targets);
      const auto found = together.residuals(fewer, fits[i], targets);
      double worst = 0;
      for (size_t r = 0; r < rows; ++r) worst = std::max(worst, std::abs(found[r] - expected[r]));
      CHECK(worst < 1e-5);
    }
  }
}

TEST_CASE("an additive fit of two large terms leaves no error in any cell, as its rows grow") {
  const std::vector<int> arities{40, 50};
  Random random(3);
  Table table(arities);
  AdditiveFit growing(table);
  std::vector<double> targets;
  for (const size_t rows : {1, 100, 2000}) {
    table.append(random_rows(arities, rows, random));
    while (targets.size() < table.rows()) targets.push_back(random.uniform());
    const auto errors = growing.residuals({{0}, {1}}, growing.fit({{0}, {1}}, targets), targets);
    for (const int column : {0, 1}) {
      std::vector<double> totals(arities[column]);
      for (size_t r = 0; r < errors.size(); ++r) totals[table.column(column)[r]] += errors[r];
      for (const double total : totals) CHECK(std::abs(total) < 1e-5);
    }
  }
}

TEST_CASE("a term adds the parameters of those of its parts that no earlier term has") {
  const std::vector<int> arities{2, 3, 1, 4, 2, 5, 2};
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed);
    const Terms terms = random_terms(arities.size(), 8, random);
    std::set<Subset> parts;
    for (size_t i = 0; i < terms.size(); ++i) {
      double expected = 0;
      for (size_t size = 1; size <= terms[i].size(); ++size) {
        for (const Subset& part : subsets_of(terms[i], size)) {
          double values = 1;
          for (const int column : part) values *= arities[column] - 1;
          if (parts.insert(part).second) expected += values;
        }
      }
      CHECK(added_parameters(terms, i, arities) == expected);
    }
  }
}
