#include "fsee/fitted_q/targeted.hpp"

#include "decision_logs.hpp"
#include "designs.hpp"
#include "fsee/fitted_q/constants.hpp"

using namespace fsee;

TEST_CASE("a targeted smoother agrees with a dense solve that has its two features") {
  Random random(7);
  constexpr size_t kSteps = 300, kWidth = 2;
  const Columns features = normal_columns(kWidth, kSteps, random);
  const Design design = design_from(features);
  const Trajectories steps = lone_steps(drawn_actions(3, kSteps, random), 3);
  const std::vector<Code> usual = drawn_actions(3, kSteps, random);
  const std::vector<Code> policy = drawn_actions(3, kSteps, random);
  const Column weights = column_of(kSteps, [&](size_t) { return 2 * random.uniform(); });
  const ActionPrior prior(std::vector{Observed{{0, 1, 2}, true}});

  const auto parts = [&](size_t point, Code action) {
    Column f(4 * kWidth + 2);
    for (size_t k = 0; k < kWidth; ++k) {
      f[action * kWidth + k] = std::sqrt(prior.own_variances[action]) * features[k][point];
      f[3 * kWidth + k] = prior.loadings[action][0] * features[k][point];
    }
    if (action == policy[point])
      f[4 * kWidth + (action == usual[point])] = 1 / std::sqrt(fitted::kTargetRidge);
    return f;
  };
  const ActionRidge ridge(design, prior, steps.actions, weights);
  const Bellman bellman(steps, usual);
  const TargetedSmoother targeted(ridge, bellman, weights, policy);
  const std::vector<Code> given = drawn_actions(3, kSteps, random);
  const Column amounts = normal_columns(1, kSteps, random)[0];
  std::vector<Code> asked = drawn_actions(3, kSteps, random);
  asked[5] = Smoother::kNoAction;
  CHECK(largest_gap(targeted.predict(targeted.solve(targeted.sums(given, amounts)), asked),
                    DenseRidge(parts, steps.actions, weights).predictions(given, amounts, asked)) <
        1e-4);
}
