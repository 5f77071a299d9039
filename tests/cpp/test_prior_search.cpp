#include "fsee/fitted_q/prior_search.hpp"

#include "designs.hpp"
#include "fsee/fitted_q/constants.hpp"

using namespace fsee;

namespace {

// The features are 1, a line, a finer one, and one past the scales. All actions share their slopes,
// and differ by `effect(action, line, finer)`.
ActionPrior prior_for_effects(const Observed& part, double (*effect)(Code, double, double)) {
  constexpr size_t kSteps = 600;
  Random random(1);
  Columns features = normal_columns(4, kSteps, random);
  features[0].assign(kSteps, 1);
  const Design design = design_from(features);
  const std::vector<Code> actions = drawn_actions(std::ssize(part.values), kSteps, random);
  const Column targets = column_of(kSteps, [&](size_t r) {
    return 50 + 2 * features[1][r] - features[2][r] +
           effect(actions[r], features[1][r], features[2][r]) + normal(random);
  });
  ActionPrior prior({part});
  prior.multiples = {1, 1, 1, 0.7};
  const Column weights(kSteps, 1);
  return likeliest_prior(design, Column{1, 1, 0.5}, prior,
                         {actions, weights, cell_grams(design, prior, actions, weights)}, targets);
}

}  // namespace

TEST_CASE("the likeliest prior keeps constant effects constant, and lets varying ones vary") {
  const Observed labels{{0, 1, 2}, true};
  constexpr double kNone = fitted::kVarianceMultiples[0];
  const auto multiples = [&](auto effect) { return prior_for_effects(labels, effect).multiples; };
  CHECK(multiples([](Code a, double, double) { return 1.0 * a; }) == Column{1, kNone, kNone, 0.7});
  const Column by_line = multiples([](Code a, double line, double) { return a * line; });
  CHECK(by_line[1] == fitted::kVarianceMultiples.back());
  CHECK(by_line[2] < 0.1);
  const Column by_finer = multiples([](Code a, double, double finer) { return a * finer; });
  CHECK(by_finer[1] < by_finer[2]);
  CHECK(by_finer[2] == fitted::kVarianceMultiples.back());
}

TEST_CASE("a finer feature's shared variance is shrunk only if it has no effect") {
  const Observed labels{{0, 1}, true};
  const auto cancelling = [](Code, double, double finer) { return finer; };
  CHECK(prior_for_effects(labels, cancelling).multiple(2, 0) < 0.1);
  const ActionPrior strong = prior_for_effects(labels, [](Code, double, double x) { return -x; });
  CHECK(strong.multiple(2, 0) == 1);
}

TEST_CASE("ordered actions keep their own variance only if their effects are jagged") {
  const Observed doses{column_of(12, [](size_t dose) { return dose; })};
  const double whole = ActionPrior({doses}).own_variances[0];
  const ActionPrior smooth =
      prior_for_effects(doses, [](Code a, double, double) { return 0.1 * a; });
  CHECK(smooth.own_variances == Column(12, whole * fitted::kSmoothMultiple));
  const ActionPrior jagged =
      prior_for_effects(doses, [](Code a, double, double) { return a % 2 * 1.0; });
  CHECK(jagged.own_variances == Column(12, whole));
}
