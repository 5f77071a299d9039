#include "fsee/offline/term_search.hpp"

#include "decision_logs.hpp"
#include "fsee/fitted_q/constants.hpp"
#include "fsee/offline/lag_test.hpp"
#include "fsee/offline/off_policy_evaluation.hpp"
#include "worlds.hpp"

using namespace fsee;

namespace {

// The features are a level that the action moves, a drift that moves it too, and noise. The reward
// is the level. The logged action leans on the noise, or follows its sign if `lean` is huge.
DecisionLog drifting_log(size_t episodes, double lean) {
  DecisionLog log;
  Random random(1);
  for (size_t e = 0; e < episodes; ++e) {
    Column state{normal(random), normal(random), normal(random)};
    for (int t = 0; t < 6; ++t) {
      const int action = toss(lean * state[2], random);
      const Column next{0.5 * state[0] + state[1] + action + 0.3 * normal(random),
                        0.7 * state[1] + 0.5 * normal(random), normal(random)};
      log.add(t == 0, state, action, state[0] + 0.3 * normal(random), next);
      state = next;
    }
  }
  return log;
}

// Two coins, of which the first pays. So does the action of `delay` steps before, unless that is 0,
// and the second coin of the step before, if `remembers`.
DecisionLog delayed_log(size_t delay, bool remembers) {
  DecisionLog log;
  Random random(2);
  for (int e = 0; e < 150; ++e) {
    Column state = random_labels(2, 2, random);
    for (size_t t = 0; t < 8; ++t) {
      double reward = state[0] + (random.below(10) == 0);
      if (delay > 0 && t >= delay) reward += log.actions.end()[-static_cast<int>(delay)];
      if (remembers && t > 0) reward += log.states.back()[1];
      const Column next = random_labels(2, 2, random);
      log.add(t == 0, state, random.below(2), reward, next);
      state = next;
    }
  }
  return log;
}

Log coded_log(const DecisionLog& from) {
  Log log({2, 2}, 2);
  for (size_t i = 0; i < from.actions.size(); ++i) {
    append_step(log, State(from.states[i].begin(), from.states[i].end()), from.actions[i],
                from.rewards[i], State(from.next_states[i].begin(), from.next_states[i].end()));
  }
  return log;
}

}  // namespace

TEST_CASE("the term search follows the reward back, and the action to what guided it") {
  const Observations seen = drifting_log(100, 2).observations();
  TermSearch search(seen, 1, 1, {}, 1);
  const FoundState found = search.state(1);
  CHECK(found.structure.state == Subset{0, 1});
  CHECK(features_of(found.graph.reward) == Subset{0});
  REQUIRE(found.structure.forecasts.size() == 2);
  CHECK(features_of(found.structure.forecasts.at(0)) == Subset{0, 1, 3});
  CHECK(without(features_of(found.structure.forecasts.at(1)), seen.action()) == Subset{1});
  const RuleParents rule = search.rule_parents(1);
  CHECK(rule.all == Subset{2});
  CHECK(rule.strong == Subset{2});
}

TEST_CASE("a sensor that only supplies a shape is an echo, and one that is a cause is not") {
  for (const double own_effect : {0.0, 1.0}) {
    CAPTURE(own_effect);
    DecisionLog log;
    Random random(3);
    for (int step = 0; step < 1500; ++step) {
      const double x = normal(random);
      const double ripple = std::sin(12 * x);  // too fine for any curve
      const double sensor = x + 0.3 * ripple + 0.1 * normal(random);
      const double reward = 2 * x + 0.05 * ripple + own_effect * sensor + 0.05 * normal(random);
      log.add(true, {x, sensor}, random.below(2), reward, {});
    }
    const Observations seen = log.observations();
    const FoundState found = TermSearch(seen, 0, 0, {}, 1).state(0);
    CHECK(found.structure.state == (own_effect > 0 ? Subset{0, 1} : Subset{0}));
    CHECK(found.echoes == (own_effect > 0 ? Subset() : Subset{1}));
  }
}

TEST_CASE("a delayed action joins the state, with the lags that carry it") {
  const Observations seen = delayed_log(2, false).observations();
  TermSearch search(seen, 1, 3, {}, 1);
  const FoundState found = search.state(3);
  CHECK(features_of(found.graph.reward) == Subset{0, 2 * 3 + 2});
  CHECK(found.structure.state == Subset{0, 3 + 2, 2 * 3 + 2});
  CHECK(search.state(0).structure.state == Subset{0});
  CHECK(search.rule_parents(3).all.empty());
  CHECK_THROWS_AS(TermSearch(seen, 2, 1, {}, 1), std::invalid_argument);
}

TEST_CASE(
    "a lag refutes a discrete state only if it tells more, and is within reach or in a trace") {
  Network network;
  network.reward_is_sum = false;
  network.reward_table = by_action(2, {0});
  network.termination = network.dynamics[0] = by_action(2, {});
  const auto refuting = [&](const DecisionLog& log, int feature_lags, int action_lags) {
    return refuting_lags(coded_log(log), network, log.observations(), feature_lags, action_lags, 1);
  };
  const DecisionLog delayed = delayed_log(2, false);
  const DecisionLog remembering = delayed_log(0, true);
  CHECK(refuting(delayed_log(0, false), 2, 3).empty());
  CHECK(refuting(delayed, 0, 3) == Subset{2 * 3 + 2});
  CHECK(refuting(delayed, 2, 2) == Subset{2 * 3 + 2});
  // Past the reach of single lags, only a trace shows the effect, and stands for a deeper lag.
  const Subset traced = refuting(delayed, 1, 1);
  CHECK((traced.size() == 1 && traced[0] % 3 == 2 && traced[0] / 3 > 2));
  CHECK(refuting(remembering, 1, 1) == Subset{3 + 1});
  CHECK(refuting(remembering, 0, 1).empty());
  CHECK_THROWS_AS(
      refuting_lags(coded_log(delayed), network, drifting_log(2, 0).observations(), 1, 1, 1),
      std::invalid_argument);
}

TEST_CASE("off-policy evaluation judges a policy on real features, or says why it cannot") {
  const auto verdict_for = [](const DecisionLog& log) {
    const Observations seen = log.observations();
    const Structure structure{.state = {0, 1}};
    const LoggerFit fit(seen, {2}, {0, 1, 2}, {0, 1}, false);
    return OffPolicyEvaluation(seen, fit, {structure, {2}, {}, {}, {}, 0.9, 2})
        .plan_fitted(structure, {0, 1}, false, {})
        .second;
  };
  // Action 1 is best. It gains half a unit on the log at each step, which then halves at each step.
  double exact = 0;
  for (int left = 1; left < 6; ++left) exact += 1 - std::pow(0.5, left);
  const Verdict verdict = verdict_for(drifting_log(250, 0));
  CHECK(verdict.doubt == Doubt::kNone);
  CHECK(std::abs(verdict.evaluation.gain - exact) < verdict.evaluation.margin);
  CHECK(verdict.evaluation.margin < exact / 3);

  CHECK(verdict_for(drifting_log(40, 1e9)).doubt == Doubt::kFixedRule);
  DecisionLog few = drifting_log(fitted::kFewestEpisodes - 1, 0);
  CHECK(verdict_for(few).doubt == Doubt::kFewEpisodes);
  few.following.clear();
  CHECK(verdict_for(few).doubt == Doubt::kUnordered);
}
