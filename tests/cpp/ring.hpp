// A small MDP that every planner can solve, and a comparison with its exact plan.
#pragma once

#include <doctest/doctest.h>

#include "fsee/network/network_mdp.hpp"
#include "fsee/plan/exact_planner.hpp"
#include "random_problems.hpp"
#include "worlds.hpp"

namespace fsee {

inline constexpr double kGamma = 0.9;

// Each of three features may take the next one's value, and the action may reset one.
struct Ring {
  explicit Ring(std::vector<int> sizes, std::uint64_t seed)
      : arities(std::move(sizes)), log(arities, 3) {
    Random random(seed);
    for (int t = 0; t < 3000; ++t) {
      const State state = random_rows(arities, 1, random);
      const auto action = static_cast<int>(random.below(3));
      State next = state;
      for (int f = 0; f < 3; ++f) {
        if (random.below(3) == 0) next[f] = Code(state[(f + 1) % 3] % arities[f]);
      }
      if (random.below(4) > 0) next[action] = 0;
      append_step(log, state, action, state[0] - 2.0 * state[1] * state[2], next);
    }
    network = {.reward_table = by_action(3, {0, 1, 2}), .reward_is_sum = false};
    for (int f = 0; f < 3; ++f) network.dynamics[f] = by_action(3, joined({f}, {(f + 1) % 3}));
  }

  std::vector<State> states() const {
    std::vector all(static_cast<size_t>(cell_count({0, 1, 2}, arities)), State(3));
    for (size_t s = 0; s < all.size(); ++s) write_cell(s, {0, 1, 2}, arities, all[s]);
    return all;
  }

  std::vector<int> arities;
  Log log;
  Network network;
};

inline double transition_chance(const FactoredMdp& mdp, const State& state, int action,
                                const State& next) {
  double chance = 1;
  for (int f = 0; f < 3; ++f) {
    const Factor& table = mdp.factor(mdp.dynamics(f, action));
    chance *= table.values[cell_of(table.scope, mdp.arities(), state) * mdp.arities()[f] + next[f]];
  }
  return chance;
}

inline void require_near_exact(const Planner& planner, const Ring& ring, LearnedMdp& model) {
  const auto exact = exact_planner(model, kGamma, 1e9, 0);
  const ValueFunction truth = exact->plan(nullptr, {}, {500, 0});
  const ValueFunction planned = planner.plan(nullptr, {}, {500, 0});
  for (const State& state : ring.states()) {
    const auto expected = exact->action_values(state, nullptr, truth, 0);
    const auto found = planner.action_values(state, nullptr, planned, 0);
    for (int a = 0; a < 3; ++a) REQUIRE(std::abs(found[a] - expected[a]) < 0.1);
  }
}

}  // namespace fsee
