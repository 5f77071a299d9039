#include "fsee/fitted_q/least_squares.hpp"

#include "designs.hpp"

using namespace fsee;

TEST_CASE("least squares recovers exact slopes, and ignores the rows that are left out") {
  Random random(1);
  Columns features = normal_columns(3, 700, random);
  features[0].assign(700, 1);
  const Design design = design_from(features);
  Column targets = column_of(700, [&](size_t r) { return 2 * features[1][r] - features[2][r]; });
  CHECK(largest_gap(LeastSquares(design).coefficients(targets), Column{0, 2, -1}) < 1e-3);

  for (double& target : targets) target += 1e6;
  targets.back() = NAN;
  const Column residuals = LeastSquares(design, rows_up_to(699)).residuals(targets);
  CHECK(largest_gap(residuals, Column(700)) < 1e-2);
  CHECK(residuals.back() == 0);
}
