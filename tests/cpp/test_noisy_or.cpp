#include <doctest/doctest.h>

#include <cmath>

#include "fsee/network/network_mdp.hpp"
#include "fsee/network/noisy_or_fit.hpp"
#include "worlds.hpp"

using namespace fsee;

namespace {

constexpr int kFlags = 12;

// Feature 0 is set at a rate of 0.05 for each of 1 to 5 that is on, and of 0.1 if 6 is off.
double rate_in(const State& state) {
  return 0.05 * (state[1] + state[2] + state[3] + state[4] + state[5]) + 0.1 * (1 - state[6]);
}

Log sparks(int steps, auto chance) {
  Log log(std::vector(kFlags, 2), 1);
  Random random(1);
  for (int t = 0; t < steps; ++t) {
    State state(kFlags);
    for (Code& flag : state) flag = random.uniform() < 0.2 ? 1 : 0;
    state[6] = 1 - state[6];
    State next = state;
    next[0] = random.uniform() < chance(state) ? 1 : 0;
    append_step(log, state, 0, 0, next);
  }
  return log;
}

double by_rate(const State& state) { return -std::expm1(-rate_in(state)); }

// The reward reads every flag, and the table of feature 0 holds only feature 1.
Network one_parent_network() {
  Network network{.reward_table = by_action(1, first_features(kFlags)), .reward_is_sum = false};
  for (int f = 0; f < kFlags; ++f) network.dynamics[f] = by_action(1, {f == 0 ? 1 : f});
  return network;
}

}  // namespace

TEST_CASE("a noisy-OR recovers its causes' rates, and its loss is that of its predictions") {
  const Log log = sparks(40'000, by_rate);
  const auto steps = numbers_below<Row>(log.steps());
  const auto [model, loss] = fit_noisy_or(log, 0, steps, without(first_features(kFlags), {0}), 6);
  REQUIRE(model.features() == Subset{1, 2, 3, 4, 5, 6});
  CHECK(model.leak < 1e-4);
  for (const NoisyOr::Cause& cause : model.causes) {
    CHECK(cause.value == (cause.feature == 6 ? 0 : 1));
    CHECK(std::abs(cause.rate - (cause.feature == 6 ? 0.1 : 0.05)) < 0.01);
  }
  double expected = 0;
  for (const Row step : steps) {
    double rate = model.leak;
    for (const auto& [feature, value, each] : model.causes)
      rate += log.table().column(feature)[step] == value ? each : 0;
    expected -= log.next(0).codes[step] == 1 ? std::log(-std::expm1(-rate)) : -rate;
  }
  CHECK(loss == doctest::Approx(expected));
}

TEST_CASE("a model with weak causes predicts what a table of one parent takes for chance") {
  const Log log = sparks(20'000, by_rate);
  LearnedMdp model = learn_mdp(log, one_parent_network(), first_features(kFlags),
                               weak_causes_of(log, one_parent_network()));
  const FactoredMdp& mdp = model.mdp();
  for (State state :
       {State{0, 0, 0, 0, 0, 0, 1}, State{0, 0, 1, 1, 0, 1, 0}, State{1, 1, 0, 0, 1, 0, 1}}) {
    state.resize(kFlags);
    const auto row = mdp.row(mdp.dynamics(0, 0), state, 2);
    CHECK(std::abs(row[1] - by_rate(state)) < 0.001 + 0.2 * by_rate(state));
    CHECK(row[0] + row[1] == doctest::Approx(1));
  }
}

TEST_CASE("flags that cause nothing stay out of a model") {
  const Log log = sparks(5000, [](const State& state) { return 0.05 + 0.3 * state[1]; });
  LearnedMdp model = learn_mdp(log, one_parent_network(), first_features(kFlags),
                               weak_causes_of(log, one_parent_network()));
  CHECK(model.mdp().factor(model.mdp().dynamics(0, 0)).scope == Subset{1});
}
