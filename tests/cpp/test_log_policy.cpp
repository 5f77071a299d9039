#include "fsee/offline/log_policy.hpp"

#include "decision_logs.hpp"
#include "fsee/network/network_mdp.hpp"
#include "fsee/plan/exact_planner.hpp"
#include "worlds.hpp"

using namespace fsee;

namespace {

// Action 0 sells a crop of age 0, 1 or 2 and sows anew. Action 1 ages it, four times in five.
constexpr std::array kCropPrices{0.5, 0.7, 4.0};

Log crop_log() {
  Log log({3}, 2);
  for (int round = 0; round < 200; ++round) {
    for (Code age = 0; age < 3; ++age) {
      append_step(log, {age}, 0, kCropPrices[age], {0});
      append_step(log, {age}, 1, 0, {Code(std::min(2, age + (round % 5 > 0)))});
    }
  }
  return log;
}

Network crop_network() {
  return {.reward_table = by_action(2, {0}),
          .reward_is_sum = false,
          .termination = by_action(2, {}),
          .dynamics = {{0, by_action(2, {0})}}};
}

// By the steps that follow, and then as `tried` is.
Columns crop_values(size_t horizon, const Mask& tried) {
  Columns stages;
  Column later(3);
  while (stages.size() < horizon) {
    const Column& q = stages.emplace_back(column_of(6, [&](size_t pair) {
      return pair < 3 ? kCropPrices[pair] + later[0]
                      : 0.8 * later[pair == 3 ? 1 : 2] + 0.2 * later[pair - 3];
    }));
    const auto open = [&](size_t pair) { return tried.empty() || tried[pair] ? q[pair] : -1; };
    later = column_of(3, [&](size_t age) { return std::max(open(age), open(3 + age)); });
  }
  return stages;
}

}  // namespace

TEST_CASE("a plan for a horizon is that of backward induction, over the pairs that were tried") {
  const Log log = crop_log();
  for (const Mask& tried : {Mask(), Mask{1, 1, 0, 1, 1, 1}}) {
    const LogPolicy policy(log, crop_network(), {0.5, 0, 5, tried});
    REQUIRE(policy.stages().size() == 5);
    const Columns exact = crop_values(5, tried);
    for (Row time = 0; time < 5; ++time) {
      const Column& q = exact[4 - time];
      for (Code age = 0; age < 3; ++age) {
        CHECK(largest_gap(policy.values(State{age}, policy.stage_at(time), false),
                          Column{q[age], q[3 + age]}) < 0.02);
        CHECK(policy.act(State{age}, std::vector{time}, full_menu(2, 1))[0] ==
              (q[3 + age] > q[age]));
      }
    }
    CHECK(policy.stage_at(5) == 4);
    CHECK(policy.act(State{2}, std::vector<Row>{4}, {2, {Menu::kBarred, 1}})[0] == 1);
    CHECK_THROWS_AS(LogPolicy(log, crop_network(), {0.5, 0, 4}, policy.stages()),
                    std::invalid_argument);
  }
}

TEST_CASE("with room for only some stages, the last is for the most steps") {
  const Log log = crop_log();
  LearnedMdp model = learn_mdp(log, crop_network(), {0});
  const auto stages = plan_stages(model, 1, {}, UncertaintyPenalty(model, 0.5), 6, 3);
  REQUIRE(stages.size() == 3);
  const Columns exact = crop_values(6, {});
  for (const auto& [stage, left] : {std::pair{0, 0}, {1, 1}, {2, 5}})
    CHECK(largest_gap(stages[stage].q, exact[left]) < 0.02);
}
