#include <doctest/doctest.h>

#include <cmath>
#include <map>

#include "fsee/count/joint_counts.hpp"
#include "fsee/fs_ee/learn_and_select.hpp"
#include "random_problems.hpp"
#include "worlds.hpp"

using namespace fsee;

TEST_CASE("cell counts match a map from joint values") {
  const std::vector arities{2, 3, 4};
  const std::vector<Subset> scopes{{}, {2, 0}, {0, 1, 2}};
  CellCounts counts(arities, scopes, 1);
  REQUIRE(counts.cells() == 1 + 8 + 24);
  Random random(1);
  std::vector<State> rows;
  std::map<std::pair<size_t, State>, std::pair<Row, double>> naive;
  const auto entry = [&](size_t table, const State& row) -> auto& {
    State values;
    for (const int f : scopes[table]) values.push_back(row[f]);
    return naive[{table, values}];
  };
  for (int i = 0; i < 200; ++i) {
    const State& row = rows.emplace_back(random_rows(arities, 1, random));
    for (size_t table = 0; table < scopes.size(); ++table) {
      const size_t cell = counts.cell(table, row);
      REQUIRE(counts.table_of(cell) == table);
      REQUIRE(counts.visit(cell) == ++entry(table, row).first);
      counts.sums(cell)[0] += i;
      entry(table, row).second += i;
    }
  }
  for (const State& row : rows) {
    const auto [n, sum] = entry(1, row);
    REQUIRE(counts.mean(counts.cell(1, row), 0) == sum / n);
  }
  CHECK(counts.cell(1, State{1, 0, 3}) == 1 + 3 * 2 + 1);
}

TEST_CASE("cell counts refuse a bad state and stay as they were") {
  CellCounts counts({2}, {{0}}, 1);
  counts.restore({1, 2}, {3, 4});
  CHECK_THROWS(counts.restore({5}, {3, 4}));
  CHECK_THROWS(counts.restore({5, 5}, {3, NAN}));
  CHECK(counts.mean(1, 0) == 2);
}

TEST_CASE("joint counts shrink their values towards the model's") {
  Log log({2}, 2);
  append_step(log, {0}, 1, 1, {1});
  JointCounts joint(log, {0});
  CHECK(joint.catch_up() == kNoVisit);
  append_step(log, {0}, 1, 3, {0});
  append_step(log, {0}, 1, 9, {0}, Log::kNextUnknown);
  CHECK(joint.catch_up() == 2);
  CHECK(joint.reward_noise() == doctest::Approx(std::sqrt(2)));
  std::vector q{7.0, 7.0};
  joint.blend(1, std::vector{4.0, 4.0}, std::vector{10.0, 20.0}, 0.5,
              {.transitions = 3, .reward = 1}, q);
  CHECK(q[0] == doctest::Approx((1 * 4 + 1 + 3) / 3.0 + (3 * (7 - 4) + 10 + 5) / 5.0));
  CHECK(q[1] == 7);
}

TEST_CASE("a model's weights fall with its error") {
  const auto weights = [](double count_of_first, double reward_error) {
    ModelWeigher weigher(1);
    for (int pair = 0; pair < 200; ++pair) {
      weigher.add_pair(100, reward_error);
      weigher.add_result(100, count_of_first, 0.5);
      weigher.add_result(100, 100 - count_of_first, 0.5);
    }
    return weigher.weights();
  };
  CHECK(weights(55, 0.1).transitions == 1000);  // both miss by one standard error
  CHECK(weights(55, 0.1).reward == doctest::Approx(500));
  CHECK(weights(95, 1).transitions <= 3);
  CHECK(weights(95, 1).reward == doctest::Approx(1).epsilon(0.02));
}

TEST_CASE("LearnAndSelect's targets close after m visits, or when given up") {
  Log log({2, 3}, 2);
  Coverage targets(log, {0, 1}, 1, 2, 1e6);
  const auto visit = [&] {
    append_step(log, {0, 0}, 0, 0, {0, 0});
    return targets.catch_up();
  };
  CHECK(visit());
  CHECK(targets.first_open()->number == 0);
  CHECK(visit());
  CHECK(!visit());
  CHECK(targets.first_open()->action == 1);
  targets.shrink_to({1});
  targets.give_up(*targets.first_open());  // feature 1 at 0, with action 1
  const ExplorationTarget target = *targets.first_open();
  CHECK(target.features == Subset{1});
  CHECK(target.values == State{1});
  CHECK(target.action == 0);
  targets.shrink_to({});
  CHECK(!targets.first_open());
}
