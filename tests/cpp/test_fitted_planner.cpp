#include "fsee/plan/fitted_planner.hpp"
#include "fsee/plan/parts.hpp"
#include "ring.hpp"

using namespace fsee;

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
        expected += transition_chance(model.mdp(), state, action, states[s]) * values[s];
      REQUIRE(step.value() == doctest::Approx(step.reward() + kGamma * expected));
    }
  }
}

TEST_CASE("fitted values agree with exact planning, if the basis spans every value") {
  const Ring ring({2, 2, 3}, 3);
  LearnedMdp model = learn_mdp(ring.log, ring.network, {0, 1, 2});
  require_near_exact(FittedPlanner(model, kGamma), ring, model);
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
