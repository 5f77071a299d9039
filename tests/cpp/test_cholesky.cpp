#include "fsee/math/cholesky.hpp"

#include "paths.hpp"
#include "sum_problems.hpp"

using namespace fsee;

namespace {

Column products_with(const Columns& columns, const Column& other) {
  return column_of(columns.size(), [&](size_t i) { return naive_dot(columns[i], other); });
}

Columns gram_of(const Columns& columns) {
  Columns gram;
  for (const Column& column : columns) gram.push_back(products_with(columns, column));
  return gram;
}

// The lower triangle is NaN, since it must not be read.
Cholesky cholesky_of(const Columns& gram, double floor) {
  Matrix upper(gram.size(), gram.size());
  for (size_t i = 0; i < gram.size(); ++i) {
    for (size_t j = 0; j < gram.size(); ++j) upper[i][j] = j < i ? NAN : gram[i][j];
  }
  return {upper, Column(gram.size(), floor)};
}

}  // namespace

TEST_CASE("a Cholesky factor solves and whitens as elimination does") {
  Random random(1);
  for (const size_t size : {0, 1, 2, 7, 16, 17, 35}) {
    const Columns gram = gram_of(normal_columns(size, 50, random));
    const Column b = normal_columns(1, size, random)[0];
    const Column expected = naive_solve(gram, b);
    on_every_path([&] {
      const Cholesky factor = cholesky_of(gram, 1e-9);
      CHECK(factor.rank() == size);
      CHECK(largest_gap(factor.solve(b), expected) < 1e-10);
      Column white = b;
      factor.whiten(white);
      CHECK(dot(white, white) == about(naive_dot(b, expected), 1e-10));
    });
  }
}

TEST_CASE("directions within earlier ones are left out, and are zero in a solution") {
  Random random(2);
  const Columns free = normal_columns(18, 40, random);
  const Column y = normal_columns(1, 40, random)[0];
  Columns columns = free;
  Column expected = naive_solve(gram_of(free), products_with(free, y));
  const Column mix = column_of(40, [&](size_t r) { return free[0][r] - 2 * free[1][r]; });
  for (const auto& [place, column] : {std::pair{0, Column(40)}, {3, mix}, {17, free[5]}}) {
    columns.insert(columns.begin() + place, column);
    expected.insert(expected.begin() + place, 0);
  }
  const Cholesky factor = cholesky_of(gram_of(columns), 1e-9);
  CHECK(factor.rank() == 18);
  for (size_t i = 0; i < columns.size(); ++i) CHECK(factor.kept(i) == (expected[i] != 0));
  CHECK(largest_gap(factor.solve(products_with(columns, y)), expected) < 1e-10);
}

TEST_CASE("a pivot must pass its floor") {
  const Columns gram{{4, 2}, {2, 2}};  // the pivots are 4 and 1
  CHECK(cholesky_of(gram, 0.99).rank() == 2);
  CHECK(cholesky_of(gram, 1).solve({8, 5}) == Column{2, 0});
  CHECK(cholesky_of({{1, 2}, {2, 1}}, 0).solve({3, 5}) == Column{3, 0});
}
