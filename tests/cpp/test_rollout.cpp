#include "fsee/plan/rollout.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "random_problems.hpp"

using namespace fsee;

namespace {

constexpr double kRolloutDiscount = 0.9;
const std::vector<Code> kStart{0, 0};

// The last action lights feature 0 for one step, which pays 1. Feature 1 is a coin that pays 100.
FactoredMdp lamp_and_lottery(int actions) {
  FactoredMdp model({2, 2}, actions);
  const Subset all = first_features(actions);
  model.set_dynamics(0, first_features(actions - 1), {{}, {1, 0}});
  model.set_dynamics(0, Subset{actions - 1}, {{}, {0, 1}});
  model.set_dynamics(1, all, {{}, {0.5, 0.5}});
  model.add_reward(all, {{0}, {0, 1}});
  model.add_reward(all, {{1}, {0, 100}});
  return model;
}

std::vector<double> values_of(const FactoredMdp& model, std::uint64_t seed,
                              double first_bonus = 0) {
  std::vector<double> bonus(model.actions());
  bonus[0] = first_bonus;
  return rollout_values(model, {0, 1}, kStart, bonus, kRolloutDiscount, seed);
}

}  // namespace

TEST_CASE("rollouts share their noise, so the gap between actions is exact") {
  const FactoredMdp model = lamp_and_lottery(2);
  const auto values = values_of(model, 1);
  CHECK(values[1] - values[0] == doctest::Approx(kRolloutDiscount));
  CHECK(values_of(model, 1, 5)[0] == doctest::Approx(values[0] + 5));
  CHECK(values == values_of(model, 1));
  CHECK(values != values_of(model, 2));
}

TEST_CASE("rollouts set poor actions aside and keep the best") {
  const auto values = values_of(lamp_and_lottery(40), 1);
  CHECK(std::ranges::max_element(values) - values.begin() == 39);
  CHECK(std::ranges::count(values, -INFINITY) == 36);
}

TEST_CASE("a rollout earns nothing after termination") {
  FactoredMdp model = lamp_and_lottery(2);
  model.add_termination(Subset{1}, {{}, {1}});
  const auto values = values_of(model, 1);
  CHECK(values[0] > 40);  // 82 on average
  CHECK(values[1] == 0);
}
