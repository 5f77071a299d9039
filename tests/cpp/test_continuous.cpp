#include <doctest/doctest.h>

#include "fsee/base/random.hpp"
#include "fsee/continuous/grid.hpp"
#include "fsee/continuous/replayed_steps.hpp"
#include "fsee/continuous/smooth_plan.hpp"
#include "fsee/fitted_q/features.hpp"
#include "fsee/terms/variable.hpp"

using namespace fsee;

namespace {

// Feature 0 is a place, which feature 1 moves, which the action moves. The others are noise. An
// episode ends where the place is past 0.8 either way.
AgentLog drifting_log(size_t features, int steps = 800) {
  AgentLog log(features, {2});
  Random random(1);
  for (int t = 0; t < steps; ++t) {
    std::vector<double> state(features);
    std::vector<double> next(features);
    for (size_t f = 0; f < features; ++f)
      state[f] = 2 * random.uniform() - 1, next[f] = 2 * random.uniform() - 1;
    const auto action = Code(random.below(2));
    next[0] = state[0] + 0.1 * state[1];
    next[1] = state[1] + (action == 1 ? 0.2 : -0.2);
    const auto ended = Code(std::abs(next[0]) > 0.8);
    const double reward = 1;
    log.append(state, {&action, 1}, {&reward, 1}, next, {&ended, 1});
  }
  return log;
}

}  // namespace

TEST_CASE("a grid's corners are a mixture whose mean is the state") {
  const Grid grid(drifting_log(4), {0, 1, 3}, 500);
  REQUIRE(grid.points() <= 500);
  Random random(2);
  std::vector<Grid::Corner> corners(4);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<double> state(4);
    for (double& value : state) value = 3 * random.uniform() - 1.5;
    grid.interpolate(state, corners);
    for (size_t place = 0; place < 3; ++place) {
      double total = 0;
      double mean = 0;
      for (const auto& [point, weight] : corners) {
        REQUIRE((point < grid.points() && weight >= 0));
        total += weight, mean += weight * grid.coordinate(point, place);
      }
      const auto axis = grid.axes()[place];
      REQUIRE(total == doctest::Approx(1));
      REQUIRE(mean == doctest::Approx(
                          std::clamp(state[grid.features()[place]], axis.front(), axis.back())));
    }
  }
}

TEST_CASE("real-valued structure leads back from the thresholds that end an episode") {
  const AgentLog log = drifting_log(6);
  const RealStructure found = find_real_structure(log, true);
  CHECK(features_of(found.graph.termination) == Subset{0});
  REQUIRE(found.graph.dynamics.size() == 2);
  CHECK(features_of(found.graph.dynamics[0].second) == Subset{0, 1});
  CHECK(features_of(found.graph.dynamics[1].second) == Subset{1});
  for (const double place : {-0.85, -0.75, 0.0, 0.75, 0.85})
    CHECK(found.endings.at(std::vector<double>(13, place)).chance ==
          (std::abs(place) > 0.8 ? 1 : 0));

  const auto grid = RealPlan::of(log, found, 0.95);
  CHECK(grid->kind() == Planner::Kind::kGrid);
  // The ridge flattens smooth values near a cliff until there are a few thousand steps.
  const SmoothPlan smooth(drifting_log(6, 5000), found, {0, 1}, 0.95);
  for (const RealPlan* plan : std::array<const RealPlan*, 2>{grid.get(), &smooth}) {
    for (const double side : {-1, 1}) {
      const auto values =
          plan->action_values(std::vector<double>{0.55 * side, 0.8 * side, 0, 0, 0, 0}, false);
      CAPTURE(static_cast<int>(plan->kind()));
      CHECK(side * (values[0] - values[1]) > 0);
    }
  }
}

TEST_CASE("a replayed step keeps its logged noise, and moves by the action's effect") {
  const AgentLog log = drifting_log(3);
  const StepSample sample(log, {0, 1, 2}, 800);
  // The basis is the three features themselves, each on a range too wide to clip it.
  FeatureMap basis{.features = {{{}, {{0, 0}}, {{1, 0}}, {{2, 0}}}, {1, 1, 1, 1}}};
  for (const int f : {0, 1, 2})
    basis.splines[f] = {.knots = {-2, 2}, .lines = 1, .weights = {-2, 0, 4}};
  const auto replayed = replay_steps(log, find_real_structure(log, true), sample, basis,
                                     basis.design(sample.now, 800), std::nullopt);
  for (const int action : {0, 1}) {
    const auto speeds = replayed[action].next.products(std::vector<double>{0, 0, 1, 0});
    const auto noise = replayed[action].next.products(std::vector<double>{0, 0, 0, 1});
    for (size_t i = 0; i < 800; ++i) {
      REQUIRE(std::abs(speeds[i] - (sample.now.at(1)[i] + (action == 1 ? 0.2 : -0.2))) < 0.03);
      if (sample.going_on[i] > 0) REQUIRE(std::abs(noise[i] - sample.next.at(2)[i]) < 0.3);
    }
  }
  for (size_t i = 0; i < 800; ++i) {
    const ReplayedSteps& taken = replayed[sample.actions[i]];
    REQUIRE(taken.going_on[i] == doctest::Approx(sample.going_on[i]));
    REQUIRE(taken.rewards[i] == doctest::Approx(1));
  }
}

TEST_CASE("rows appended to a variable keep its scales") {
  const std::vector<double> values{4, 0, 1, 2};
  Variable variable(values);
  variable.append(values, std::vector<double>{1, 3, 8, -1});
  const auto line = variable.first_function(Shape::kLine);
  const auto rank = variable.first_function(Shape::kRank);
  CHECK(line[4] == doctest::Approx(line[2]));
  CHECK(line[6] == doctest::Approx(2 * line[0] - line[1]));
  CHECK(rank[5] == doctest::Approx((rank[0] + rank[3]) / 2));
  CHECK((rank[6] == rank[0] && rank[7] == rank[1]));
}
