#include <doctest/doctest.h>

#include "fsee/model/ancestors.hpp"
#include "fsee/network/network_mdp.hpp"
#include "worlds.hpp"

using namespace fsee;

TEST_CASE("the ancestors are the closure under parents") {
  Random random(2);
  for (int trial = 0; trial < 20; ++trial) {
    std::vector<Subset> parents(12);
    for (Subset& own : parents) {
      for (auto i = random.below(3); i > 0; --i) own = joined(own, {int(random.below(12))});
    }
    Subset naive{3};
    for (size_t round = 0; round < parents.size(); ++round) {
      for (const int feature : Subset(naive)) naive = joined(naive, parents[feature]);
    }
    CHECK(sorted_ancestors({3, 3}, [&](int feature) { return parents[feature]; }) == naive);
  }
}

TEST_CASE("a graph lists features nearest first, with each parent's strongest link") {
  Network network{.reward_sum = {{{4}}, links_to({4})}, .termination = by_action(2, {2})};
  network.dynamics[4].groups = {{{0}, links_to({1, 4}, -9)}, {{1}, links_to({1}, -3)}};
  network.dynamics[4].untabled = links_to({0});
  for (const int feature : {0, 1, 2, 3}) network.dynamics[feature] = by_action(2, {feature});
  const auto order = [](const Graph& graph) {
    std::vector<int> features;
    for (const auto& [feature, links] : graph.dynamics) features.push_back(feature);
    return features;
  };
  const Graph graph = graph_of(network);
  CHECK(order(graph) == std::vector{4, 2, 0, 1});
  CHECK(order(graph_of(network, {3})) == std::vector{4, 2, 3, 0, 1});
  CHECK(features_of(graph.termination) == Subset{2});
  CHECK(features_of(graph.dynamics[0].second) == Subset{0, 1, 4});
  CHECK(graph.dynamics[0].second[1].log_p == -9);
  CHECK(network.necessary() == Subset{0, 1, 2, 4});
  CHECK(order(unlinked_graph({5, 1})) == std::vector{5, 1});
  CHECK_THROWS_AS(graph_of(network, {7}), std::invalid_argument);
}
