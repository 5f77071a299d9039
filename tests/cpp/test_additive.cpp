#include <doctest/doctest.h>

#include <cmath>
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
