#include <doctest/doctest.h>

#include "fsee/auto_fsee/steering.hpp"
#include "worlds.hpp"

using namespace fsee;

TEST_CASE("a feature is steered if the action decides it, and not if it only tilts it") {
  // Feature 0 copies the action, 1 copies 0, 2 leans towards the action, and 3 seldom changes.
  Log log({2, 2, 2, 2}, 2);
  Random random(9);
  State state(4);
  for (int t = 0; t < 2000; ++t) {
    const auto action = Code(random.below(2));
    const State next{action, state[0], Code(action ^ Code(random.uniform() < 0.3)),
                     Code(state[3] ^ Code(random.uniform() < 0.02))};
    append_step(log, state, action, 0, next);
    state = next;
  }
  Network network;
  NetworkSearch(log, network, 0, 1).find_ancestors(first_features(4));
  CHECK(follows_action(log, network, {2}));
  CHECK(steered_features(log, network) == Subset{0, 1});
  CHECK(stand_ins(log, network, {0, 1}).empty());
  network.dynamics[1] = by_action(2, {3});
  CHECK(stand_ins(log, network, {0, 1}) == Subset{3});
}
