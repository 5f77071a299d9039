#include <doctest/doctest.h>

#include "fsee/auto_fsee/auto_fsee.hpp"
#include "fsee/network/network_mdp.hpp"
#include "fsee/offline/log_policy.hpp"
#include "fsee/plan/rollout.hpp"
#include "random_problems.hpp"
#include "worlds.hpp"

using namespace fsee;

namespace {

constexpr double kDiscount = 0.9;

// Feature 0 is a place on a chain, and feature 1 is a coin. One action in three moves on, and the
// others go back to the start. Only the end pays, which random play reaches once in 3^9 tries.
struct Chain {
  static constexpr int kLength = 10;

  double step(AgentLog& log, int action) {
    const bool at_end = state[0] == kLength - 1;
    const bool onwards = !at_end && action == int(state[0]) % 3;
    const std::vector<double> next{onwards ? state[0] + 1 : 0, double(random.below(2))};
    log.append(state, std::array{Code(action)}, std::array{at_end ? 1.0 : 0}, next,
               std::array<Code, 1>{});
    state = next;
    return at_end ? 1 : 0;
  }

  // Returns the total reward, and adds every action value to `seen`.
  double run(AgentLog& log, AutoFsee& agent, int steps, bool explore) {
    double total = 0;
    for (int t = 0; t < steps; ++t) {
      const auto values = agent.action_values(state, explore);
      seen.insert(seen.end(), values.begin(), values.end());
      total += step(log, values.empty() ? t % 3 : best_action(values));
      agent.learn();
    }
    return total;
  }

  std::vector<double> state{0, 0};
  Random random{6};
  std::vector<double> seen;
};

AgentLog chain_log() { return {2, {3}}; }

// Appends the steps of `from` that `to` lacks, up to `steps` in all.
void extend(AgentLog& to, const AgentLog& from, size_t steps) {
  for (size_t t = to.steps(); t < steps; ++t) {
    to.append(std::array{from.now(0)[t], from.now(1)[t]}, from.actions_taken().subspan(t, 1),
              from.rewards().subspan(t, 1), std::array{from.next(0)[t], from.next(1)[t]},
              from.endings().subspan(t, 1));
  }
}

// One state. Action 0 pays 0 and 2 in turn, action 1 pays 2 once, and action 2 is never tried.
// Every step also costs `fee`.
Log bandit_log(double fee = 0) {
  Log log({1}, 3);
  for (int t = 0; t < 98; ++t) append_step(log, {0}, 0, t % 2 * 2 - fee, {0});
  append_step(log, {0}, 1, 2 - fee, {0});
  return log;
}

Network bandit_network() { return {.reward_table = by_action(3, {}), .reward_is_sum = false}; }

double fourth_power_law(double n, double n0) { return std::pow(n0 / (n0 + n), 4); }

}  // namespace

TEST_CASE("uncertainty is that of the least known cell, and lasts longer where it is noisy") {
  Log log({2}, 1);
  for (int t = 0; t < 20; ++t) append_step(log, {0}, 0, 0, {Code(t % 2)});
  const LearnedMdp noisy = learn_mdp(log, {.dynamics = {{0, by_action(1, {0})}}}, {0});
  const ExplorationBonus bonus(noisy, false, kDiscount);
  const double expected = fourth_power_law(20, 0.5 + 2 * 0.5 * std::log(21));
  CHECK(bonus.uncertainty(State{0})[0] == doctest::Approx(expected).scale(0));
  CHECK(bonus.uncertainty() == std::vector{bonus.uncertainty(State{0})[0], 1.0});
}

TEST_CASE("the exploration bonus follows its formula") {
  const Log log = bandit_log();
  LearnedMdp model = learn_mdp(log, bandit_network(), {});
  const ExplorationBonus bonus(model, false, kDiscount);
  const std::vector visits{98.0, 1.0, 0.0};
  const State state{0};

  std::vector<double> widths;
  double mean = 0;
  const double z = std::sqrt(std::log(99) / 3);
  for (const double n : visits) {
    const double n1 = 2 * std::sqrt(99) / 3;
    widths.push_back(z * std::sqrt(98.0 / 99) / std::sqrt(n + 1) +
                     2 * model.reward_deviation() * std::min(std::pow(n1 / (n + 1), 2), 2.0));
    mean += widths.back() * n / 99;
  }
  const auto found = bonus.confidence_widths(JointCounts(log, {}), 1);
  for (int a = 0; a < 3; ++a) CHECK(found[a] == doctest::Approx(widths[a] - mean));

  const auto planner = make_planner(model, kDiscount);
  REQUIRE(planner->kind() == Planner::Kind::kExact);
  const ValueFunction planned = planner->plan(&bonus, {}, {500, 500});
  CHECK(planned.unknown_value == planned.plain_values[0] + 2);
  const auto values = planner->action_values(state, &bonus, planned, 0);
  const auto rollouts = rollout_planner(model, kDiscount);
  const auto sampled = rollouts->action_values(state, &bonus, {}, 0);
  const auto plain = rollouts->action_values(state, nullptr, {}, 0);
  for (int a = 0; a < 3; ++a) {
    const double u = fourth_power_law(visits[a], 0.5 + 2 * 0.15 * std::log(100));
    const double q = planned.q[a];
    CHECK(values[a] ==
          doctest::Approx(q + u * (planned.unknown_value + u * 2 / (1 - kDiscount) - q)));
    CHECK(sampled[a] == doctest::Approx(plain[a] + u * 2 * 2));
  }
  CHECK(best_action(values) == 2);
}

TEST_CASE("with no bonus, the exact planner gives the model's own values") {
  const Log log = bandit_log();
  LearnedMdp model = learn_mdp(log, bandit_network(), {});
  const auto planner = make_planner(model, kDiscount);
  const ValueFunction planned = planner->plan(nullptr, {}, {500, 0});
  CHECK(planned.values[0] == doctest::Approx(2 / (1 - kDiscount)).epsilon(0.01));
  CHECK(best_action(planner->action_values(State{0}, nullptr, planned, 0)) == 1);
}

TEST_CASE("optimism finds a rare reward at the end of a chain") {
  const auto total = [](bool explore) {
    AgentLog log = chain_log();
    AutoFsee agent(log, true, 0.98, 0);
    Chain chain;
    chain.run(log, agent, 1000, explore);
    if (explore) CHECK(agent.network().necessary() == Subset{0});
    chain.state[0] = 0;
    return chain.run(log, agent, 100, false);
  };
  CHECK(total(true) == 10);
  CHECK(total(false) == 0);
}

TEST_CASE("while the reward gives no lead, the focus takes in what can be steered") {
  // The action flips feature 0, 1 is a clock, 2 is a coin, and 3 copies the coin.
  const auto focus = [](double pay, bool select) {
    Log log({2, 3, 2, 2}, 2);
    Random random(7);
    State state(4);
    for (int t = 0; t < 600; ++t) {
      const auto action = Code(random.below(2));
      const State next{Code(state[0] ^ action), Code((state[1] + 1) % 3), Code(random.below(2)),
                       state[2]};
      append_step(log, state, action, pay * state[3], next);
      state = next;
    }
    return refocus(log, {}, 1e7, select);
  };
  CHECK(focus(0, true).seeking);
  CHECK(focus(0, true).features == Subset{0});
  CHECK(!focus(1, true).seeking);
  CHECK(focus(1, true).features == Subset{2, 3});
  CHECK(focus(1, false).features == Subset{0, 1, 2, 3});
}

TEST_CASE("a large focus is kept if a strong link holds it, and dropped if a weak one does") {
  // The reward is feature 0, which copies feature 1 on `copies` of 1,000 steps and is otherwise
  // independent of it. Each later feature copies the next, so feature 1 brings in all the rest.
  const auto size = [](int copies) {
    const std::vector arities(17, 2);
    Log log(arities, 1);
    Random random(8);
    std::array<int, 2> turn{};
    for (int t = 0; t < 1000; ++t) {
      const State state = random_rows(arities, 1, random);
      State next(state.begin() + 1, state.end());
      next.push_back(Code(random.below(2)));
      if (t >= copies) next[0] = Code(turn[state[1]]++ % 2);
      append_step(log, state, 0, state[0], next);
    }
    Network network;
    CHECK(NetworkSearch(log, network, 0, 1).find_necessary().size() == 17);
    return refocus(log, {}, 0, true).features.size();
  };
  CHECK(size(400) == 17);
  CHECK(size(150) == 1);
}

TEST_CASE("a checkpoint resumes exactly, and its absence sensibly") {
  for (const int steps : {2, 57, 400}) {
    AgentLog log = chain_log();
    AutoFsee agent(log, true, 0.98, 0);
    Chain chain;
    chain.run(log, agent, steps, true);
    agent.action_values(chain.state, false);
    const auto resumed = [&](const std::optional<AutoFsee::Checkpoint>& checkpoint) {
      AgentLog copy = chain_log();
      AutoFsee other(copy, true, 0.98, 0);
      extend(copy, log, agent.searched_at());
      other.restore(agent.coding(), agent.network(), agent.focus(), agent.searched_at(), 0,
                    checkpoint);
      extend(copy, log, log.steps());
      other.catch_up();
      Chain world = chain;
      world.run(copy, other, 700, true);
      CHECK(world.run(copy, other, 100, false) >= 9);
      return world.seen;
    };
    resumed(std::nullopt);
    const auto seen = resumed(agent.checkpoint());
    if (steps == 400) {
      AutoFsee::Checkpoint damaged = agent.checkpoint();
      damaged.plans[1].planned.q.pop_back();
      CHECK_THROWS_AS(resumed(damaged), std::invalid_argument);
    }
    chain.run(log, agent, 700, true);
    chain.run(log, agent, 100, false);
    CHECK(seen == chain.seen);
  }
}

TEST_CASE("a log's policy avoids an untried action that the model prefers") {
  const Log log = bandit_log(5);
  LearnedMdp model = learn_mdp(log, bandit_network(), {});
  const auto neutral = make_planner(model, kDiscount);
  REQUIRE(best_action(neutral->plan(nullptr, {}, {500, 0}).q) == 2);
  const LogPolicy policy(log, bandit_network(), {kDiscount, 0});
  const UncertaintyPenalty penalty(model, kDiscount);
  const auto values = neutral->action_values(State{0}, &penalty, policy.stages()[0], 0);
  const std::vector<Row> times{0, 7};
  const Menu menu{3, {0, 1, 2, 0, 1, 2}};
  CHECK(policy.act({}, times, menu) == std::vector<Code>(2, best_action(values)));
  CHECK(values[2] < std::min(values[0], values[1]));
  const auto sampled = rollout_planner(model, kDiscount)->action_values(State{0}, &penalty, {}, 0);
  CHECK(sampled[2] < std::min(sampled[0], sampled[1]));
  CHECK(values[2] == doctest::Approx(policy.stages()[0].unknown_value - 2 / (1 - kDiscount)));
  CHECK(policy.stages()[0].unknown_value == policy.stages()[0].plain_values[0] - 2);
  CHECK(policy.uncertainty({}, 1)[2] == 1);

  ValueFunction saved{.q = policy.stages()[0].q, .unknown_value = policy.stages()[0].unknown_value};
  const LogPolicy restored(log, bandit_network(), {kDiscount, 0}, {saved});
  CHECK(neutral->action_values(State{0}, &penalty, restored.stages()[0], 0) == values);
  CHECK(restored.act({}, times, menu) == policy.act({}, times, menu));
  saved.q[0] = NAN;
  CHECK_THROWS(LogPolicy(log, bandit_network(), {kDiscount, 0}, {saved}));
}
