#include "fsee/logger/amounts.hpp"

#include "decision_logs.hpp"
#include "designs.hpp"
#include "fsee/logger/constants.hpp"

using namespace fsee;

TEST_CASE("an amount's choice is the range of its offset, unless it is an atom") {
  Amounts amounts{.values = column_of(9, [](size_t a) { return a / 8.0; }),
                  .atoms = {0, 4},
                  .spread = {0.125, 0, 0.5},
                  .edges = {-1, 1},
                  .means = {-2, 0, 2}};
  CHECK_NOTHROW(amounts.validate());
  const auto choices = [&](double usual) {
    return column_of(9, [&](size_t action) { return amounts.choice_of(usual, action); });
  };
  CHECK(choices(0.5) == Column{3, 0, 1, 1, 4, 1, 2, 2, 2});
  CHECK(choices(0.1) == Column{3, 1, 2, 2, 4, 2, 2, 2, 2});  // at the least unit

  using Pair = std::array<Code, 2>;
  CHECK(amounts.around(0.27, 1, 8) == Pair{2, 3});
  CHECK(amounts.around(0.35, 1, 8) == Pair{3, 2});
  CHECK(amounts.around(0.49, 1, 8) == Pair{3, 5});
  CHECK(amounts.around(0.51, 1, 8) == Pair{5, 3});
  CHECK(amounts.around(0.49, 1, 4) == Pair{4, 3});
  CHECK(amounts.around(-1, 2, 6) == Pair{2, 2});
  CHECK(amounts.around(2, 2, 6) == Pair{6, 5});

  amounts.means.pop_back();
  CHECK_THROWS_AS(amounts.validate(), std::invalid_argument);
}

TEST_CASE("the rule for amounts finds the usual one and its spread, apart from an atom") {
  const Observations seen = dose_log([](double x) { return 2 + 6 * x; }).observations();
  const Trajectories& steps = seen.trajectories();
  const Design design = design_from({Column(steps.points(), 1), seen.read(0).values});
  const Column doses = column_of(41, [](size_t dose) { return 100 + 5 * dose; });
  const AmountRule rule(design, steps, doses);
  const Amounts& scale = rule.scale;
  CHECK_NOTHROW(scale.validate());
  CHECK(largest_gap(scale.values, column_of(41, [](size_t dose) { return dose / 40.0; })) < 1e-12);
  CHECK(scale.atoms == Subset{0});
  CHECK(largest_gap(rule.weights, Column{0.25, 0.5}) < 0.02);
  // A uniform band's mean offset is half of it.
  CHECK(40 * scale.unit(0.25) == about(1, 0.25));
  CHECK(40 * scale.unit(0.75) == about(4, 0.15));

  REQUIRE(scale.choices() == logger::kOffsetRanges + 3);
  const Column usual = design.exact_products(rule.weights);
  Column counts(scale.choices()), sums(scale.choices());
  for (size_t i = 0; i < steps.steps(); ++i) {
    const Code choice = scale.choice_of(usual[i], steps.actions[i]);
    ++counts[choice], sums[choice] += scale.offset(usual[i], steps.actions[i]);
  }
  CHECK(counts.back() == std::ranges::count(steps.actions, 0));
  for (const size_t tail : {size_t{0}, logger::kOffsetRanges + 1})
    CHECK(std::abs(counts[tail] - logger::kTailShare * (1500 - counts.back())) < 2);
  for (size_t k = 0; k < scale.means.size(); ++k)
    CHECK(sums[k] / counts[k] == about(scale.means[k]));

  CHECK_THROWS_AS(AmountRule(design, steps, Column(doses.rbegin(), doses.rend())),
                  std::invalid_argument);
}
