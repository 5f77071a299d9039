#include "fsee/plan/graph_planner.hpp"
#include "fsee/plan/state_graph.hpp"
#include "ring.hpp"

using namespace fsee;

namespace {

// A token walks along `length` places, each a bit of its own. Action 1 moves it, if luck allows.
Log token_log(int length, double luck) {
  Log log(std::vector(length, 2), 2);
  Random random(3);
  for (int t = 0, place = 0; t < 2000; ++t) {
    State state(length);
    State next(length);
    const auto action = static_cast<int>(random.below(2));
    state[place] = 1;
    const double reward = place == length - 1 ? 1 : 0;
    if (action == 1 && random.uniform() < luck) place = (place + 1) % length;
    next[place] = 1;
    append_step(log, state, action, reward, next);
  }
  return log;
}

}  // namespace

TEST_CASE("the listed successors are all those with enough chance") {
  const Ring ring({2, 3, 5}, 1);
  LearnedMdp model = learn_mdp(ring.log, ring.network, {0, 1, 2});
  Successors found;
  for (const State& state : ring.states()) {
    list_successors(model.mdp(), model.features(), state, 1, 0.05, found);
    std::map<State, double> listed;
    for (size_t i = 0; i < found.chances.size(); ++i)
      listed[State(found.state(i).begin(), found.state(i).end())] += found.chances[i];
    for (const State& next : ring.states()) {
      const double chance = transition_chance(model.mdp(), state, 1, next);
      REQUIRE(listed[next] == doctest::Approx(chance >= 0.05 ? chance : 0));
    }
  }
}

TEST_CASE("a graph agrees with exact planning, if it has room") {
  const Ring ring({2, 2, 3}, 3);
  LearnedMdp model = learn_mdp(ring.log, ring.network, {0, 1, 2});
  const auto planner = graph_planner(model, kGamma, 1e6);
  REQUIRE(planner != nullptr);
  require_near_exact(*planner, ring, model);
  CHECK(graph_planner(model, kGamma, 20) == nullptr);
}

TEST_CASE("a graph holds no state whose values were never seen together") {
  constexpr int kLength = 30;
  const Log log = token_log(kLength, 0.5);
  Network network;
  const Subset features = NetworkSearch(log, network, 1e6, 1).find_necessary();
  REQUIRE(features.size() == kLength);
  LearnedMdp model = learn_mdp(log, network, features);
  const auto graph = StateGraph::of(model, 1e6);
  REQUIRE(graph.has_value());
  // The model also predicts two tokens, and none. Only the second is made of pairs that were seen.
  CHECK(graph->nodes().size() == kLength + 1);
  CHECK(graph->summary().met_nodes == kLength);
}

TEST_CASE("counts overrule a model that is noisier than the steps, and yield to one that fits") {
  const Log certain = token_log(4, 1);
  Network blind{.reward_table = by_action(2, {3}), .reward_is_sum = false};
  for (int f = 0; f < 4; ++f) blind.dynamics[f] = by_action(2, {});
  LearnedMdp poor = learn_mdp(certain, blind, first_features(4));
  CHECK(StateGraph::of(poor, 1e6)->model_weights().transitions < 1);
  const Ring ring({2, 2, 3}, 5);
  LearnedMdp good = learn_mdp(ring.log, ring.network, {0, 1, 2});
  CHECK(StateGraph::of(good, 1e6)->model_weights().transitions >= 100);
}
