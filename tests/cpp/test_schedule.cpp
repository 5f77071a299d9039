#include "fsee/fitted_q/schedule.hpp"

#include "decision_logs.hpp"

using namespace fsee;

namespace {

DecisionLog log_cut_after(const std::vector<int>& lengths) {
  DecisionLog log;
  for (const int length : lengths) {
    for (int t = 0; t < length; ++t) log.add(t == 0, {}, 0, 0, {});
  }
  return log;
}

}  // namespace

TEST_CASE("within the window, a stage is a step of the episode, under the log's cuts") {
  const Trajectories steps = log_cut_after({1, 2, 2, 4}).trajectories();
  const Schedule schedule(steps, 10, 0.9);
  CHECK(largest_gap(schedule.going_on, Column{0.75, 1.0 / 3, 1, 0}) < 1e-12);
  CHECK(schedule.unfollowed == 0);
  CHECK(std::ranges::equal(schedule.entry, std::span(steps.time).first(steps.steps())));
}

TEST_CASE("before a distant horizon, all steps but the last few enter at the first stage") {
  const Trajectories steps = log_cut_after({7, 7, 7}).trajectories();
  const Schedule schedule(steps, 3, 0.9);
  CHECK(schedule.going_on == Column{1, 1, 0});
  CHECK(schedule.unfollowed == 4);
  const std::vector<Row> by_time{0, 0, 0, 0, 0, 1, 2};
  for (size_t i = 0; i < steps.steps(); ++i) CHECK(schedule.entry[i] == by_time[steps.time[i]]);
}

TEST_CASE("with no horizon, steps go on as often as the log has that many more") {
  const Trajectories steps = log_cut_after({2, 5, 9}).trajectories();
  REQUIRE(steps.horizon == 0);
  const Schedule schedule(steps, 4, 0.9);
  // Of the 16 steps, 13 have another after them, 10 have two, and 8 have three.
  CHECK(largest_gap(schedule.going_on, Column{13.0 / 16, 10.0 / 13, 8.0 / 10, 0}) < 1e-12);
  CHECK(schedule.unfollowed == 5);
  CHECK(schedule.entry == std::vector<Row>(16));
}

TEST_CASE("steps in no known order are followed under the discount") {
  DecisionLog log = log_cut_after({5});
  log.following.clear();
  const Schedule schedule(log.trajectories(), 3, 0.9);
  CHECK(schedule.going_on == Column{0.9, 0.9, 0});
  CHECK(schedule.entry == std::vector<Row>(5));
}
