#include "fsee/offline/numbering.hpp"

#include "decision_logs.hpp"

using namespace fsee;

TEST_CASE("numbers are amounts if rewards follow them smoothly, and labels if they jump about") {
  Random random(1);
  const std::vector<std::pair<Column, Numbering>> cases{
      {Column(30), Numbering::kUnknown},
      {column_of(30, [](size_t v) { return std::sin(v / 5.0); }), Numbering::kAmounts},
      {column_of(30, [](size_t v) { return v > 17; }), Numbering::kAmounts},
      {normal_columns(1, 30, random)[0], Numbering::kLabels}};
  for (const auto& [effects, expected] : cases) {
    DecisionLog by_feature, by_action(30);
    for (int step = 0; step < 1200; ++step) {
      const int value = random.below(30);
      const double reward = effects[value] + 0.5 * normal(random);
      by_feature.add(true, {1.0 * value}, random.below(2), reward, {});
      by_action.add(true, {normal(random)}, value, reward, {});
    }
    CHECK(numbering_of_feature(by_feature.observations(), 0) == expected);
    CHECK(numbering_of_action(by_action.observations()) == expected);
  }
}

TEST_CASE("the states in which actions were taken can show amounts, but not labels") {
  DecisionLog log = dose_log([](double) { return 4.0; });
  for (size_t i = 0; i < log.actions.size(); ++i) {
    if (log.actions[i] == 0) log.actions[i] = std::lround(10 + 20 * log.states[i][0]);
  }
  CHECK(numbering_of_action(log.observations()) == Numbering::kAmounts);
  for (Code& action : log.actions) action = action * 17 % 41;
  CHECK(numbering_of_action(log.observations()) == Numbering::kUnknown);
}
