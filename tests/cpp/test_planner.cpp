#include <doctest/doctest.h>

#include "fsee/plan/value_iteration.hpp"
#include "random_problems.hpp"

using namespace fsee;

namespace {

constexpr double kBudget = 1e9;

// Three actions that share some tables, with scopes in any order.
FactoredMdp random_model(Random& random, double mass, double ending) {
  const std::vector arities{2, 3, 1, 2, 3};
  const auto scope = [&] {
    Subset features = first_features(arities.size());
    random.shuffle(std::span(features));
    features.resize(random.below(4));
    return features;
  };
  const std::vector all{0, 1, 2};
  FactoredMdp model(arities, 3);
  for (const int f : first_features(arities.size())) {
    model.set_dynamics(f, all, random_dynamics(f, scope(), arities, 1, random));
    const std::vector one{static_cast<int>(random.below(3))};
    model.set_dynamics(f, one, random_dynamics(f, scope(), arities, mass, random));
  }
  model.add_reward(all, random_factor(scope(), arities, 1, 1, random));
  model.add_reward(std::vector{1}, random_factor(scope(), arities, 1, -0.3, random));
  model.add_termination(std::vector{0, 2}, random_factor(scope(), arities, 1, ending, random));
  model.add_termination(std::vector{2}, random_factor(scope(), arities, 1, ending, random));
  return model;
}

// Value iteration on the full transition matrix.
class Flat {
 public:
  explicit Flat(const FactoredMdp& model) {
    const auto& arities = model.arities();
    const Subset all = first_features(arities.size());
    states.resize(static_cast<size_t>(cell_count(all, arities)), std::vector<Code>(all.size()));
    for (size_t s = 0; s < states.size(); ++s) write_cell(s, all, arities, states[s]);
    values.resize(states.size());
    for (const auto& state : states) {
      const auto entry = [&](int id, int width = 1, int column = 0) {
        const Factor& factor = model.factor(id);
        return factor.values[cell_of(factor.scope, arities, state) * width + column];
      };
      auto& choices = choices_.emplace_back(model.actions());
      for (int a = 0; a < model.actions(); ++a) {
        for (const int id : model.rewards(a)) choices[a].reward += entry(id);
        double goes_on = 1;
        for (const int id : model.terminations(a)) goes_on = std::max(0.0, goes_on - entry(id));
        choices[a].unknown = goes_on * model.unknown_value;
        for (const auto& next : states) {
          double chance = goes_on;
          for (const int f : all) chance *= entry(model.dynamics(f, a), arities[f], next[f]);
          choices[a].chances.push_back(chance);
          choices[a].unknown -= chance * model.unknown_value;
        }
      }
    }
  }

  double q(size_t state, int action, double discount) const {
    const auto& [reward, unknown, chances] = choices_[state][action];
    return reward +
           discount * std::inner_product(chances.begin(), chances.end(), values.begin(), unknown);
  }

  void iterate(int times, double discount) {
    for (int i = 0; i < times; ++i) {
      std::vector<double> next(states.size(), -INFINITY);
      for (size_t s = 0; s < states.size(); ++s) {
        for (int a = 0; a < 3; ++a) next[s] = std::max(next[s], q(s, a, discount));
      }
      values = next;
    }
  }

  std::vector<std::vector<Code>> states;
  std::vector<double> values;

 private:
  struct Choice {
    double reward = 0, unknown = 0;
    std::vector<double> chances;
  };
  std::vector<std::vector<Choice>> choices_;
};

}  // namespace

TEST_CASE("discounted values and policies match flat value iteration") {
  double mass = 1, ending = 0;
  Guidance guidance;
  SUBCASE("on the reward's ancestors") {}
  SUBCASE("with termination") { ending = 0.5; }
  SUBCASE("with termination and unknown transitions") {
    ending = 0.2;
    mass = 0.9;
    guidance.features = first_features(5);
  }
  for (int seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    FactoredMdp model = random_model(random, mass, ending);
    model.unknown_value = 7;
    Flat flat(model);
    flat.iterate(100, 0.8);
    const Solution solution =
        solve(model, {.discount = 0.8, .tolerance = 1e-8, .memory_budget = kBudget}, guidance);
    for (size_t s = 0; s < flat.states.size(); ++s) {
      const size_t cell = cell_of(solution.features, model.arities(), flat.states[s]);
      const auto best = doctest::Approx(flat.values[s]).epsilon(1e-7);
      REQUIRE(solution.values[cell] == best);
      REQUIRE(flat.q(s, solution.policy[cell], 0.8) == best);
    }
  }
}

TEST_CASE("a finite horizon and the average reward match flat value iteration") {
  for (int seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const FactoredMdp model = random_model(random, 1, 0);
    Flat flat(model);
    flat.iterate(60, 1);
    const Solution finite = solve(model, {.horizon = 60, .memory_budget = kBudget});
    for (size_t s = 0; s < flat.states.size(); ++s) {
      const size_t cell = cell_of(finite.features, model.arities(), flat.states[s]);
      REQUIRE(finite.values[cell] == doctest::Approx(flat.values[s]));
    }
    const double before = flat.values[0];
    flat.iterate(1, 1);
    CHECK(solve(model, {.memory_budget = kBudget}).gain ==
          doctest::Approx(flat.values[0] - before));
  }
}

TEST_CASE("a plan past the memory budget is refused") {
  Random random(0);
  const FactoredMdp model = random_model(random, 1, 0);
  CHECK_THROWS_AS(solve(model, {.discount = 0.9, .memory_budget = 8}), OverBudget);
}
