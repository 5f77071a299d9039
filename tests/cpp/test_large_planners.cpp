#include <doctest/doctest.h>

#include "fsee/auto_fsee/steering.hpp"
#include "fsee/network/network_mdp.hpp"
#include "fsee/plan/exact_planner.hpp"
#include "fsee/plan/fitted_planner.hpp"
#include "fsee/plan/graph_planner.hpp"
#include "fsee/plan/model_weights.hpp"
#include "fsee/plan/parts.hpp"
#include "random_problems.hpp"
#include "worlds.hpp"

using namespace fsee;

namespace {

constexpr double kGamma = 0.9;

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

double chance_of(const FactoredMdp& mdp, const State& state, int action, const State& next) {
  double chance = 1;
  for (int f = 0; f < 3; ++f) {
    const Factor& table = mdp.factor(mdp.dynamics(f, action));
    chance *= table.values[cell_of(table.scope, mdp.arities(), state) * mdp.arities()[f] + next[f]];
  }
  return chance;
}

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
      const double chance = chance_of(model.mdp(), state, 1, next);
      REQUIRE(listed[next] == doctest::Approx(chance >= 0.05 ? chance : 0));
    }
  }
}

TEST_CASE("a lookahead's running value is the expectation over every next state") {
  Ring ring({2, 5, 6}, 2);
  ring.network.reward_table = by_action(3, {0, 1});
  LearnedMdp model = learn_mdp(ring.log, ring.network, {0, 1, 2});
  const std::vector<Monomial> basis = value_basis(model);
  REQUIRE(std::ranges::any_of(
      basis, [](auto& m) { return m.size() == 2 && m[0].value == Indicator::kLevel; }));
  Random random(4);
  std::vector<double> weights(basis.size());
  for (double& weight : weights) weight = random.uniform() - 0.5;
  Lookahead step(model, basis, kGamma);
  std::vector<double> values;
  for (const State& state : ring.states()) {
    step.start(state, weights);
    double& value = values.emplace_back();
    for (size_t k = 0; k < basis.size(); ++k) value += weights[k] * step.present(basis[k]);
  }
  const auto states = ring.states();
  for (const State& state : states) {
    step.start(state, weights);
    for (const int action : {2, 0, 1}) {
      step.set_action(action);
      double expected = 0;
      for (size_t s = 0; s < states.size(); ++s)
        expected += chance_of(model.mdp(), state, action, states[s]) * values[s];
      REQUIRE(step.value() == doctest::Approx(step.reward() + kGamma * expected));
    }
  }
}

TEST_CASE("the graph and fitted values agree with exact planning where they can") {
  const Ring ring({2, 2, 3}, 3);
  LearnedMdp model = learn_mdp(ring.log, ring.network, {0, 1, 2});
  const auto exact = exact_planner(model, kGamma, 1e9, 0);
  const ValueFunction truth = exact->plan(nullptr, {}, {500, 0});
  std::unique_ptr<Planner> planner;
  SUBCASE("the graph") { planner = graph_planner(model, kGamma, 1e6); }
  SUBCASE("a basis that spans every value") {
    planner = std::make_unique<FittedPlanner>(model, kGamma);
  }
  REQUIRE(planner != nullptr);
  const ValueFunction planned = planner->plan(nullptr, {}, {500, 0});
  for (const State& state : ring.states()) {
    const auto expected = exact->action_values(state, nullptr, truth, 0);
    const auto found = planner->action_values(state, nullptr, planned, 0);
    for (int a = 0; a < 3; ++a) REQUIRE(std::abs(found[a] - expected[a]) < 0.1);
  }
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
  CHECK(model_weights(*StateGraph::of(poor, 1e6)).transitions < 1);
  const Ring ring({2, 2, 3}, 5);
  LearnedMdp good = learn_mdp(ring.log, ring.network, {0, 1, 2});
  CHECK(model_weights(*StateGraph::of(good, 1e6)).transitions >= 100);
}

TEST_CASE("a climb over parts finds the best allowed action under a shared cost") {
  const Masks masks({2, 2, 3, 2, 2, 2});
  for (int seed = 0; seed < 50; ++seed) {
    Random random(seed);
    std::vector<double> gains(masks.choices());
    for (double& gain : gains) gain = 2 * random.uniform() - 1;
    Mask allowed(masks.choices(), 1);
    allowed[masks.choice(random.below(6), 1)] = 0;
    State parts(6);
    const auto score = [&] {
      double total = std::ranges::max(parts) > 0 ? -1 : 0;
      for (size_t p = 0; p < parts.size(); ++p)
        total += parts[p] > 0 ? gains[masks.choice(p, parts[p])] : 0;
      return total;
    };
    const PartScorer scorer{[&](size_t part, Code value) { parts[part] = value; }, score};
    const State listed = best_parts(masks, allowed, scorer, 1000);
    REQUIRE(best_parts(masks, allowed, scorer, 0) == listed);
    REQUIRE(parts == listed);
    const State drawn = random_parts(masks, allowed, random);
    for (size_t p = 0; p < parts.size(); ++p)
      REQUIRE(allowed[masks.choice(p, listed[p])] + allowed[masks.choice(p, drawn[p])] == 2);
  }
}

TEST_CASE("the exact planner keeps to the masks that it predicts") {
  // Action 1 pays and stays, but is forbidden in state 1, where action 0 pays a little and stays.
  Log log({2}, 2);
  for (int t = 0; t < 90; ++t) {
    const auto state = Code(t % 3 == 2);
    const int action = static_cast<int>(t % 3 == 0);
    append_step(log, {state}, action, action == 1 ? 1 : 0.1, {Code(1 - action)});
    log.masks().set(t, Mask{1, std::uint8_t(1 - state)});
  }
  Network network;
  REQUIRE(NetworkSearch(log, network, 0, 1).find_necessary() == Subset{0});
  CHECK(network.mask_parents() == Subset{0});
  LearnedMdp model = learn_mdp(log, network, {0});
  const ValueFunction planned = exact_planner(model, kGamma, 1, 0)->plan(nullptr, {}, {500, 0});
  CHECK(planned.values[0] == doctest::Approx(10).epsilon(0.01));
  CHECK(planned.values[1] == doctest::Approx(1).epsilon(0.01));
}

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
