#include <doctest/doctest.h>

#include "fsee/model/sampler.hpp"
#include "fsee/network/network_mdp.hpp"
#include "random_problems.hpp"
#include "worlds.hpp"

using namespace fsee;

namespace {

void check_close(const std::vector<double>& values, const std::vector<double>& expected) {
  REQUIRE(values.size() == expected.size());
  for (size_t i = 0; i < values.size(); ++i) CHECK(values[i] == doctest::Approx(expected[i]));
}

}  // namespace

TEST_CASE("tables predict each cell's mean, and fall back where there are no data") {
  Log log({3, 2}, 1);
  append_step(log, {0, 0}, 0, 1, {1, 1});
  append_step(log, {0, 0}, 0, 3, {0, 1});
  append_step(log, {1, 0}, 0, 8, {0, 0});
  append_step(log, {1, 0}, 0, 8, {2, 1}, 1);  // it ends, so its next state does not count
  const Conditional on_first = by_action(1, {0});
  const Network network{.reward_table = on_first,
                        .reward_is_sum = false,
                        .termination = on_first,
                        .dynamics = {{0, on_first}, {1, on_first}}};
  LearnedMdp model = learn_mdp(log, network, {0, 1});
  const FactoredMdp& mdp = model.mdp();
  check_close(mdp.factor(mdp.dynamics(0, 0)).values, {0.5, 0.5, 0, 1, 0, 0, 0, 0, 1});  // stays
  check_close(mdp.factor(mdp.dynamics(1, 0)).values, {0, 1, 1, 0, 1.0 / 3, 2.0 / 3});   // pooled
  check_close(mdp.factor(mdp.terminations(0)[0]).values, {0, 0.5, 0.25});
  check_close(mdp.factor(mdp.rewards(0)[0]).values, {2, 8, 5});
  CHECK(mdp.leaks());
  CHECK(model.reward().squared_error() == doctest::Approx(2));
  CHECK(model.accuracy() == doctest::Approx(2.0 / 3));
  CHECK(model.reward_range() == 7);
  CHECK(model.reward_deviation() == doctest::Approx(std::sqrt(9.5)));
  CHECK_THROWS(learn_mdp(log, network, {1}));
}

TEST_CASE("a sum of terms recovers a reward that reads the action") {
  const std::vector arities{2, 3};
  const auto reward = [](const State& s, int a) { return 10 + 2.0 * s[0] + (a == 1 ? s[1] : 0); };
  Log log(arities, 2);
  Random random(4);
  for (int t = 0; t < 100; ++t) {
    const State state = random_rows(arities, 1, random);
    append_step(log, state, t % 2, reward(state, t % 2), state);
  }
  const Network network{.reward_sum = {{{0}, {1, log.action_column()}}, links_to({0, 1})},
                        .dynamics = {{0, by_action(2, {0})}, {1, by_action(2, {1})}}};
  LearnedMdp model = learn_mdp(log, network, {0, 1});
  for (int i = 0; i < 12; ++i) {
    const State state{Code(i % 2), Code(i / 2 % 3)};
    const auto parts = sample_step(model.mdp(), state, i / 6, std::vector{0.0, 0.0}).reward_factors;
    CHECK(std::accumulate(parts.begin(), parts.end(), 0.0) ==
          doctest::Approx(reward(state, i / 6)));
  }
  CHECK(model.reward().terms() == 2);
  CHECK(model.reward().squared_error() < 1e-9);
}

TEST_CASE("a model that follows a log equals one learned afresh, bit for bit") {
  const std::vector arities{2, 3, 4};
  for (const bool sum : {false, true}) {
    const Network network{
        .reward_sum = {{{0, 1}, {2, 3}}, links_to({0, 1, 2})},
        .reward_table = by_action(2, {1, 2}),
        .reward_is_sum = sum,
        .termination = by_action(2, {2}),
        .dynamics = {{0, by_action(2, {1, 2})}, {1, by_action(2, {0, 1})}, {2, by_action(2, {})}}};
    Log log(arities, 2);
    Random random(5);
    const auto step = [&] {
      const State state = random_rows(arities, 1, random);
      const State next = random_rows(arities, 1, random);
      const int action = static_cast<int>(random.below(2));
      const double reward = random.uniform();
      append_step(log, state, action, reward, next, random.below(8) == 0 ? 1 : 0);
    };
    step();
    LearnedMdp following = learn_mdp(log, network, {0, 1, 2});
    for (int round = 0; round < 80; ++round) {
      for (int i = round % 10 == 9 ? 30 : 1; i > 0; --i) step();
      following.catch_up();
      FactoredMdp updated = following.mdp();
      FactoredMdp fresh = learn_mdp(log, network, {0, 1, 2}).mdp();
      REQUIRE(std::ranges::equal(updated.factors(), fresh.factors(), {}, &Factor::values,
                                 &Factor::values));
    }
  }
}
