#include "decision_logs.hpp"
#include "fsee/fitted_q/features.hpp"
#include "fsee/logger/situation.hpp"

using namespace fsee;

namespace {

// The rule takes action 0, 1 or 2 as the first of three features rises to 3. Random actions are
// three times as common where the second is positive. With a `hole`, none is 2 where the third is.
// With `gaps`, no step is near a threshold, where a few might all leave the fitted rule.
Observations steps_of_a_rule(double random_share, bool hole = false, bool gaps = false) {
  DecisionLog log(3);
  Random random(2);
  for (int step = 0; step < 1200; ++step) {
    Column state{3 * random.uniform(), normal(random), normal(random)};
    if (gaps) state[0] = std::floor(state[0]) + 0.5;
    const bool strays = random.uniform() < random_share * (state[1] > 0 ? 1.5 : 0.5);
    log.add(true, state,
            strays ? random.below(hole && state[2] > 0 ? 2 : 3) : static_cast<int>(state[0]), 0,
            {});
  }
  return log.observations();
}

}  // namespace

TEST_CASE("the logging rule is recovered, with the share of actions that left it") {
  for (const double random_share : {0.0, 0.3}) {
    CAPTURE(random_share);
    const Observations seen = steps_of_a_rule(random_share);
    const LoggerFit fit(seen, {0}, {0}, {}, false);
    CHECK_NOTHROW(fit.logger.validate());
    CHECK(fit.is_fixed == (random_share == 0));
    CHECK(fit.has_habit);
    const InputValues values = values_of(seen, {0});
    const size_t points = seen.trajectories().points();
    const Situation situation(fit.logger, values, points);

    // The logits are for a map that has the same splines.
    FeatureMap map = plain_features(seen, values);
    map.rule = fit.logger.rule(), map.chances = {0, 1, 2};
    map.features = {{{{kChanceSource, 0}}, {{kChanceSource, 1}}, {{kChanceSource, 2}}}, {1, 1, 1}};
    const Design chances = map.design(values, points);
    size_t wrong = 0;
    double departures = 0;
    for (size_t i = 0; i < points; ++i) {
      wrong += situation.usual(i) != std::floor(values.at(0)[i]);
      departures += (1 - situation.chance_of_label(i, situation.likeliest(i))) / points;
      REQUIRE(chances.row(i)[situation.usual(i)] > std::ranges::max(chances.row(i)) - 1e-4);
    }
    CHECK(wrong < points / 25);
    CHECK(std::abs(departures - random_share * 2 / 3) <= 0.01 + random_share / 6);
  }
  const LoggerFit blind(steps_of_a_rule(0), {}, {}, {}, false);
  CHECK_FALSE(blind.has_habit);
  CHECK_FALSE(blind.is_fixed);
}

TEST_CASE("a guard gives the whole logger's menu, and reads only what tells what was tried") {
  Random random(3);
  constexpr size_t kFresh = 500;
  const Columns normals = normal_columns(2, kFresh, random);
  const InputValues fresh{{0, column_of(kFresh, [&](size_t) { return 3 * random.uniform(); })},
                          {1, normals[0]},
                          {2, normals[1]}};
  for (const bool hole : {false, true}) {
    CAPTURE(hole);
    const Observations seen = steps_of_a_rule(0.5, hole, !hole);
    const Logger whole = LoggerFit(seen, {0}, {0, 1, 2}, hole ? Subset{2} : Subset(), false).logger;
    REQUIRE(contains(whole.inputs(), 1));
    const Logger guard = whole.guard();
    CHECK_NOTHROW(guard.validate());
    CHECK(guard.inputs().empty() == !hole);
    CHECK(guard.tree.nodes.size() <= whole.tree.nodes.size());
    InputValues read;
    for (const int input : guard.inputs()) read[input] = fresh.at(input);
    const Situation guarded(guard, read, kFresh), known(whole, fresh, kFresh);
    for (const std::vector<Code>& allowed : {std::vector<Code>{}, {0, 2}, {2}})
      CHECK(guarded.menu(allowed).actions == known.menu(allowed).actions);

    const Menu menu = guarded.menu();
    size_t wrong = 0;
    for (size_t i = 0; i < kFresh; ++i)
      wrong += menu.offers(i, 2) == (hole && fresh.at(2)[i] > 0 && fresh.at(0)[i] < 2);
    CHECK(wrong < kFresh / 20);
  }
}
