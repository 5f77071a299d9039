#include "fsee/logger/fences.hpp"

#include "decision_logs.hpp"
#include "fsee/fitted_q/features.hpp"
#include "fsee/logger/hull.hpp"

using namespace fsee;

namespace {

// Two numbers from 0 to 1 and a label from 0 to 3. Action 1 is tried at random outside a hole.
Observations steps_around(bool (*hole)(const Column&)) {
  DecisionLog log;
  Random random(1);
  for (int step = 0; step < 600; ++step) {
    const Column state{random.uniform(), random.uniform(), 1.0 * random.below(4)};
    log.add(true, state, !hole(state) && random.uniform() < 0.4, 0, {});
  }
  return log.observations({2});
}

std::vector<bool> fenced_off(const std::vector<Fence>& fences, Code action, const InputValues& at,
                             bool only_clear) {
  std::vector<bool> barred(at.at(0).size());
  for (const Fence& fence : fences) {
    if (action < fence.first || action > fence.last || (only_clear && !fence.is_clear)) continue;
    const std::vector<bool> beyond = fence.beyond(at, barred.size());
    for (size_t i = 0; i < barred.size(); ++i) barred[i] = barred[i] || beyond[i];
  }
  return barred;
}

// They must also be well formed, and bar no step's own action.
std::vector<Fence> checked_fences(const Observations& seen, bool amounts) {
  const Trajectories& steps = seen.trajectories();
  const InputValues values = values_of(seen, seen.added());
  const Column usual = amounts ? values.at(0) : Column(steps.steps());
  const std::vector<Fence> fences = fences_of(seen, seen.added(), {}, usual, amounts);
  size_t barred = 0;
  for (const Fence& fence : fences) {
    CHECK_NOTHROW(fence.validate(steps.choices));
    const std::vector<bool> beyond = fence.beyond(values, steps.steps());
    for (size_t i = 0; i < beyond.size(); ++i)
      barred += beyond[i] && fence.first <= steps.actions[i] && steps.actions[i] <= fence.last;
  }
  CHECK(barred == 0);
  return fences;
}

}  // namespace

TEST_CASE(
    "fences close a hole along a column, at a label, at a slant or in a band, and little else") {
  using Hole = bool (*)(const Column&);
  const std::vector<Hole> holes{[](const Column& s) { return s[0] > 0.7; },
                                [](const Column& s) { return s[1] < 0.2; },
                                [](const Column& s) { return s[2] == 1; },
                                [](const Column& s) { return s[0] - s[1] > 0.3; },
                                [](const Column& s) { return s[0] > 0.4 && s[0] < 0.55; },
                                [](const Column&) { return false; }};
  Random random(2);
  constexpr size_t kFresh = 1000;
  const auto uniform = [&](size_t) { return random.uniform(); };
  const InputValues fresh{{0, column_of(kFresh, uniform)},
                          {1, column_of(kFresh, uniform)},
                          {2, random_labels(4, kFresh, random)}};
  for (size_t number = 0; number < holes.size(); ++number) {
    CAPTURE(number);
    const std::vector<Fence> fences = checked_fences(steps_around(holes[number]), false);
    const std::vector<bool> barred = fenced_off(fences, 1, fresh, false);
    const std::vector<bool> clearly = fenced_off(fences, 1, fresh, true);
    size_t open = 0, unclear = 0, needless = 0;
    for (size_t i = 0; i < kFresh; ++i) {
      const bool inside = holes[number]({fresh.at(0)[i], fresh.at(1)[i], fresh.at(2)[i]});
      open += inside && !barred[i], unclear += inside && !clearly[i],
          needless += !inside && barred[i];
    }
    CHECK(open <= 2);
    CHECK(unclear <= 10);
    CHECK(needless < kFresh / 12);
    CHECK(std::ranges::count(fenced_off(fences, 0, fresh, true), true) == 0);
  }
}

TEST_CASE("amounts are fenced off where only lower ones were given") {
  const auto fences = checked_fences(dose_log([](double) { return 4.0; }).observations(), true);
  const InputValues at{{0, {0.1, 0.5, 0.9}}};
  CHECK(fenced_off(fences, 30, at, true) == std::vector{true, true, false});
  CHECK(fenced_off(fences, 21, at, true) == std::vector{true, false, false});
  CHECK(fenced_off(fences, 0, at, true) == std::vector{false, false, false});
}

TEST_CASE("a fence sums its inputs less their fills, and a missing one adds nothing") {
  const Fence fence{.inputs = {0, 3}, .weights = {1, -2}, .fills = {10, 1}, .threshold = 1};
  CHECK(fence.beyond({{0, {11, 12, 12, NAN, NAN}}, {3, {1, 1, 2, 0, NAN}}}, 5) ==
        std::vector{false, true, false, true, false});
  CHECK_THROWS_AS(fence.beyond({{0, {11}}}, 1), std::invalid_argument);
}

TEST_CASE("a hull's emptiest direction faces the most rows that are not yet counted") {
  // The members of a disc are cut off by two chords.
  Random random(3);
  Cloud cloud(2);
  std::vector<Row> members;
  std::vector<bool> in_larger;
  while (in_larger.size() < 800) {
    const float x = 2 * random.uniform() - 1, y = 2 * random.uniform() - 1;
    if (x * x + y * y > 1) continue;
    cloud[0].push_back(x), cloud[1].push_back(y);
    in_larger.push_back(0.6 * x + 0.8 * y > 0.3);
    if (!in_larger.back() && x > -0.6) members.push_back(in_larger.size() - 1);
  }
  Hull hull(cloud, members);
  const auto larger = hull.emptiest_direction(std::vector<bool>(800));
  CHECK(largest_gap(Column(larger.begin(), larger.end()), Column{0.6, 0.8}) < 0.05);
  const auto smaller = hull.emptiest_direction(in_larger);
  CHECK(largest_gap(Column(smaller.begin(), smaller.end()), Column{-1, 0}) < 0.05);
  CHECK(hull.directions_beside(larger, std::vector(800, true)).empty());
  const auto beside = hull.directions_beside(larger, std::vector<bool>(800));
  REQUIRE(!beside.empty());
  for (const auto& own : beside) CHECK(0.6 * own[0] + 0.8 * own[1] > 0.7);
}
