#include "designs.hpp"
#include "fsee/fitted_q/constants.hpp"
#include "fsee/fitted_q/policy.hpp"

using namespace fsee;

TEST_CASE("ordered actions share a slope and a bend by rank, and labels only a level") {
  const Observed amounts{{100, 0, 1}}, labels{{100, 0, 1}, true};
  const ActionPrior ordered(std::vector{amounts});
  REQUIRE(ordered.loadings.columns() == 3);
  const double level = std::sqrt(fitted::kSharedVariance);
  const double slope = std::sqrt(fitted::kActionVariance * fitted::kSlopeShare);
  const double bend = std::sqrt(fitted::kActionVariance * fitted::kBendShare);
  CHECK(largest_gap(ordered.loadings[0], Column{level, slope, bend}) < 1e-12);
  CHECK(largest_gap(ordered.loadings[1], Column{level, -slope, bend}) < 1e-12);
  CHECK(largest_gap(ordered.loadings[2], Column{level, 0, 0}) < 1e-12);

  const std::vector<Code> usual{2, 0};
  const ActionPrior labelled(std::vector{labels});
  CHECK(labelled.loadings.columns() == 1);
  CHECK(labelled.own_variances[0] == about(ordered.own_variances[0] + slope * slope + bend * bend));
  const ActionPrior sided(std::vector{labels}, usual);
  CHECK(sided.loadings.rows() == 6);
  CHECK(sided.cell(0, 2) == 2);
  CHECK(sided.cell(1, 2) == 5);
  CHECK(sided.loadings[2][1] == -sided.loadings[5][1]);

  const ActionPrior with_atom(std::vector{Observed{{0, 1, 2, NAN}}});
  CHECK(largest_gap(with_atom.loadings[3], Column{level, 0, 0}) < 1e-12);
  CHECK(with_atom.own_variances[2] == ordered.own_variances[0]);
  CHECK(with_atom.own_variances[3] == fitted::kActionVariance);
}

TEST_CASE("the ridge by actions agrees with a dense solve of all its parts") {
  Random random(4);
  constexpr size_t kSteps = 400, kPoints = 420, kWidth = 3;
  Columns features = normal_columns(kWidth, kPoints, random);
  features[0].assign(kPoints, 1);
  const Design design = design_from(features);
  // Action 0 fills more than a strip, and action 3 is never taken.
  std::vector<Code> taken = drawn_actions(3, kSteps, random);
  std::fill_n(taken.begin(), 240, 0);
  const Column weights =
      column_of(kSteps, [&](size_t r) { return r % 20 == 0 ? 0 : 2 * random.uniform(); });
  const std::vector<Code> usual = drawn_actions(4, kPoints, random);
  const std::vector<Code> given = drawn_actions(4, kPoints, random);
  const Column amounts = normal_columns(1, kPoints, random)[0];
  std::vector<Code> asked = drawn_actions(4, kPoints, random);
  asked[5] = Smoother::kNoAction;

  const std::vector<Observed> doses{{{0, 1, 2, 5}}};
  const std::vector<Observed> two_parts{{{0, 0, 1, 1}}, {{0, 1, 0, 1}, true}};
  ActionPrior uneven(doses), narrowed(doses, usual);
  uneven.own_variances = {0.5, 0.001, 0.04, 2};
  uneven.multiples = {1, 3, 0.03};
  uneven.shared_multiples = {1, 0.5, 1e-3};
  narrowed.multiples = {0.3, fitted::kVarianceMultiples[0], 1};
  for (const ActionPrior& prior :
       {ActionPrior(doses), ActionPrior(two_parts), ActionPrior(doses, usual), uneven, narrowed}) {
    const size_t cells = prior.loadings.rows();
    const auto parts = [&](size_t point, Code action) {
      const size_t cell = prior.cell(point, action);
      Column loadings(cells);
      loadings[cell] = std::sqrt(prior.own_variances[cell]);
      std::ranges::copy(prior.loadings[cell], std::back_inserter(loadings));
      return column_of(loadings.size() * kWidth, [&](size_t i) {
        const double multiple = prior.multiple(i % kWidth, i / kWidth == cells ? 0 : 1);
        return std::sqrt(multiple) * loadings[i / kWidth] * features[i % kWidth][point];
      });
    };
    const DenseRidge dense(parts, taken, weights);
    const ActionRidge ridge(design, prior, taken, weights);
    CHECK(largest_gap(ridge.predict(ridge.solve(ridge.sums(given, amounts)), asked),
                      dense.predictions(given, amounts, asked)) < 1e-4);
    CHECK(ridge.log_determinant() == about(dense.log_determinant()));

    const Column roots = ridge.error_roots();
    REQUIRE(roots.size() == cells * root_size(kWidth));
    for (size_t point = 0; point < 12; ++point) {
      const auto action = static_cast<Code>(point % 4);
      const Strip errors = standard_errors(design.strips(0), kStripRows,
                                           &roots[prior.cell(point, action) * root_size(kWidth)]);
      CHECK(errors.value[point] / dense.standard_error(point, action) == about(1));
    }
  }
}
