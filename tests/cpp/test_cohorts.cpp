#include "fsee/data/cohorts.hpp"

#include "decision_logs.hpp"

using namespace fsee;

TEST_CASE("cohorts are the steps of one date, and differ only in what their dates sway") {
  constexpr int kDays = 40, kStores = 10;
  DecisionLog log;
  Random random(1);
  for (int step = 0; step < kDays * kStores; ++step) {
    log.add(true, {0}, 0, normal(random), {});
    log.times.push_back(step % kDays);
  }
  const Trajectories steps = log.trajectories();
  const Cohorts cohorts(steps, {0});
  const Column days = column_of(steps.steps(), [&](size_t i) { return steps.source[i] % kDays; });
  CHECK(cohorts.differ_in(days));
  CHECK(!cohorts.differ_in(steps.rewards));

  Column means(steps.steps());
  for (size_t i = 0; i < means.size(); ++i) {
    for (size_t j = 0; j < means.size(); ++j)
      means[i] += days[i] == days[j] ? steps.rewards[j] / kStores : 0;
  }
  CHECK(largest_gap(cohorts.means(steps.rewards), means) < 1e-12);
  CHECK(naive_correlation(cohorts.means_of_others(days), days) > 0.999);

  // A step's own value reaches five others, and itself only through the mean of all.
  Column spike(steps.steps());
  spike[7] = 6;
  const Column others = cohorts.means_of_others(spike);
  CHECK(others[7] < 0.01);
  CHECK(std::ranges::count_if(others, [](double mean) { return mean > 1; }) == kStores / 2);
}
