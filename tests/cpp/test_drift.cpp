#include "fsee/offline/drift.hpp"

#include "decision_logs.hpp"

using namespace fsee;

namespace {

// Lone steps, whose age runs from 0 to 1. Action 1's chance changes halfway.
DecisionLog ageing_log(double early, double late, double trend) {
  DecisionLog log;
  Random random(1);
  for (int step = 0; step < 600; ++step) {
    const int action = random.uniform() < (step < 300 ? early : late);
    log.add(true, {normal(random)}, action, action + trend * step / 600 + normal(random), {});
  }
  return log;
}

Drift drift_in(const DecisionLog& log) {
  const Observations seen = log.observations();
  const LoggerFit fit(seen, {}, {}, {}, false);
  return {LoggedChoices(seen, fit.logger), {0}};
}

}  // namespace

TEST_CASE("drift is found in the actions or the rewards, only where it is") {
  CHECK(drift_in(ageing_log(0.3, 0.3, 0)).features.empty());
  const Drift paid = drift_in(ageing_log(0.3, 0.3, 1));
  CHECK((!paid.features.empty() && paid.in_rewards && !paid.in_actions));

  // The rewards rise here too, but only through the actions.
  const DecisionLog log = ageing_log(0.1, 0.9, 0);
  const Drift acted = drift_in(log);
  CHECK((!acted.features.empty() && acted.in_actions && !acted.in_rewards && !acted.fixes_actions));
  const Trajectories steps = log.trajectories();
  REQUIRE(acted.periods.size() == 600);
  const Column late = column_of(600, [&](size_t i) { return steps.source[i] >= 300; });
  CHECK(naive_correlation(acted.periods, late) > 0.97);
  CHECK(naive_correlation(acted.features.back(), late) > 0.97);
}

TEST_CASE("one action after another is fixed by time only if the log is dated or has a trend") {
  DecisionLog log = ageing_log(0, 1, 0);
  CHECK(drift_in(log).features.empty());
  log.times = column_of(600, [](size_t step) { return step; });
  CHECK(drift_in(log).fixes_actions);
  CHECK(drift_in(ageing_log(0, 1, 3)).fixes_actions);
}

TEST_CASE("an order that a reward or a real column sets is no clock") {
  const DecisionLog mixed = ageing_log(0.5, 0.5, 0);
  const Sorting none(mixed.observations());
  CHECK((!none.by_action && !none.by_reward && none.features.empty() && none.clocks == Subset{0}));

  DecisionLog log = ageing_log(0, 1, 0);
  std::sort(log.rewards.begin(), log.rewards.begin() + 300);
  std::sort(log.rewards.begin() + 300, log.rewards.end());
  const Sorting both(log.observations());
  CHECK((both.by_action && both.by_reward && both.clocks.empty()));

  log = mixed;
  std::ranges::sort(log.states, std::greater());
  const Sorting real(log.observations());
  CHECK((!real.by_reward && real.features == Subset{0} && real.clocks.empty()));
  log.times = column_of(600, [](size_t step) { return step % 7; });
  CHECK(Sorting(log.observations()).clocks == Subset{0});

  log.times.clear();
  for (Column& state : log.states) state[0] = state[0] > 0;
  const Sorting grouped(log.observations());
  CHECK((grouped.features == Subset{0} && grouped.clocks == Subset{0}));
}
