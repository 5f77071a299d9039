#include "fsee/offline/propensities.hpp"

#include "decision_logs.hpp"

using namespace fsee;

namespace {

// The last action's chance follows feature 0. Feature 1 is noise, and the action moves feature 2.
DecisionLog log_with_chances(int choices, double moved = 0) {
  DecisionLog log(choices);
  Random random(1);
  for (int step = 0; step < 2000; ++step) {
    const double x = random.uniform();
    const double chance = 0.1 + 0.4 * x;
    const bool last = random.uniform() < chance;
    log.add(true, {x, normal(random), moved * last + normal(random)},
            last ? choices - 1 : random.below(choices - 1), 0, {});
    log.propensities.push_back(last ? chance : (1 - chance) / (choices - 1));
  }
  return log;
}

}  // namespace

TEST_CASE("right propensities balance, and the action whose are too low or high is named") {
  for (const int choices : {2, 3}) {
    CAPTURE(choices);
    const auto imbalance = [&](double times) {
      DecisionLog log = log_with_chances(choices);
      for (size_t i = 0; i < log.actions.size(); ++i) {
        if (log.actions[i] == choices - 1)
          log.propensities[i] = std::min(0.95, times * log.propensities[i]);
      }
      return imbalance_of(log.trajectories());
    };
    CHECK_FALSE(imbalance(1).has_value());
    const Imbalance low = imbalance(0.5).value();
    CHECK((low.action == choices - 1 && low.steps == 2000));
    CHECK(low.inverses == about(4000, 0.1));
    // Of three actions, one may have been impossible at any step.
    CHECK(imbalance(3).has_value() == (choices == 2));
    DecisionLog sure = log_with_chances(choices);
    std::ranges::fill(sure.propensities, 0.9);
    CHECK(imbalance_of(sure.trajectories()).value().action.has_value() == (choices == 2));
  }
}

TEST_CASE("propensities tell a feature that followed the action from one that guided it") {
  CHECK(features_after_the_action(log_with_chances(2).observations()).empty());
  DecisionLog log = log_with_chances(2, 1.5);
  CHECK(features_after_the_action(log.observations()) == Subset{2});
  log.propensities.clear();
  CHECK_THROWS_AS(features_after_the_action(log.observations()), std::invalid_argument);
  CHECK_THROWS_AS(imbalance_of(log.trajectories()), std::invalid_argument);
}
