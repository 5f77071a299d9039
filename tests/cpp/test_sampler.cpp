#include <doctest/doctest.h>

#include "fsee/model/sampler.hpp"
#include "random_problems.hpp"
#include "worlds.hpp"

using namespace fsee;

TEST_CASE("a sampled step inverts each CDF, and reads the rewards in force") {
  FactoredMdp mdp({3, 2}, 2);
  mdp.add_reward(Subset{1}, {{}, {5}});
  mdp.set_dynamics(0, Subset{0, 1}, {{1}, {1, 0, 0, 0.25, 0, 0.75}});
  mdp.set_dynamics(1, Subset{0}, {{}, {0, 1}});
  mdp.add_reward(Subset{0, 1}, {{1, 0}, {0, 1, 2, 3, 4, 5}});
  CHECK(!mdp.ends());
  mdp.add_termination(Subset{0}, {{1}, {0, 0.5}});
  CHECK(mdp.ends());
  const State state{1, 1};
  const SampledStep step = sample_step(mdp, state, 0, std::vector{0.24, 0.0});
  CHECK(step.next_state == State{0, 1});
  CHECK(step.reward_factors == std::vector{0.0, 4.0});
  CHECK(step.termination_chance == 0.5);
  CHECK(sample_step(mdp, state, 0, std::vector{0.25, 0.99}).next_state == State{2, 1});

  const std::vector draws{0.5, 0.5};
  CHECK_THROWS(sample_step(mdp, state, 1, draws));  // feature 1 has no dynamics
  CHECK_THROWS(sample_step(mdp, state, 2, draws));
  CHECK_THROWS(sample_step(mdp, State{3, 0}, 0, draws));
  CHECK_THROWS(sample_step(mdp, state, 0, std::vector{0.5}));
}

TEST_CASE("lanes move together as each would alone") {
  const std::vector arities{2, 3, 4, 2};
  const Subset features = first_features(4);
  constexpr size_t kLanes = 3;
  Random random(3);
  FactoredMdp mdp(arities, kLanes);
  for (const int f : features) {
    for (const int action : first_features(kLanes)) {
      const Subset scope = first_features((f + action) % 5);
      mdp.set_dynamics(f, Subset{action}, random_dynamics(f, scope, arities, 1, random));
    }
  }
  // A reward that equals one feature's value shows that feature in each lane.
  for (const int f : features) mdp.add_reward(Subset{0}, {{f}, numbers_below<double>(arities[f])});
  std::vector alone(kLanes, State{1, 2, 3, 0});
  Sampler sampler(mdp, features);
  sampler.start(alone[0], kLanes);
  for (int t = 0; t < 40; ++t) {
    std::vector<double> draws(4);
    for (double& draw : draws) draw = random.uniform();
    const bool apart = t % 2 == 0;
    if (!apart) sampler.draw(t % 3, {0, kLanes}, draws);
    for (size_t lane = 0; lane < kLanes; ++lane) {
      const int action = apart ? static_cast<int>(lane) : t % 3;
      if (apart) sampler.draw(action, {lane, lane + 1}, draws);
      alone[lane] = sample_step(mdp, alone[lane], action, draws).next_state;
    }
    sampler.advance();
    for (const int f : features) {
      std::vector<double> values(kLanes, -1);
      sampler.read(mdp.all_rewards()[f], {0, kLanes}, [&](size_t i, double v) { values[i] = v; });
      for (size_t lane = 0; lane < kLanes; ++lane) REQUIRE(values[lane] == alone[lane][f]);
    }
  }
}
