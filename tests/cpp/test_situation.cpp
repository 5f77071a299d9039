#include "fsee/logger/situation.hpp"

#include "decision_logs.hpp"

using namespace fsee;

TEST_CASE("a menu of labels has the allowed ones that were tried, and is never empty") {
  // Action 1 is usual. Up to 0.5 the log strayed to action 0 only, and past it mostly did.
  const auto past = [](double edge, Code first, Code last, bool is_clear) {
    return Fence{first, last, {0}, {edge < 0 ? -1.0 : 1.0}, {0}, std::abs(edge), {}, {}, is_clear};
  };
  const Logger model{.actions = 3,
                     .features = {.features = {std::vector<Product>(1), {1}}},
                     .weights = {0, 1, 0},
                     .tree = {{{0, false, {0.5}, 1}, {}, {}}},
                     .shares = {0.4, 0, 0.05, 0.55, 0.2, 0, 0, 0.8, 0.6, 0, 0.1, 0.3},
                     .fences = {past(-1, 1, 1, true), past(2, 0, 0, false), past(5, 0, 1, true),
                                past(5, 2, 2, true)}};
  model.validate();
  const Situation situation(model, {{0, {-2, 0, 1, 3, 6}}}, 5);
  using Actions = std::vector<Code>;
  constexpr Code kNo = Menu::kBarred;
  CHECK(situation.menu().actions == Actions{0, kNo, kNo, 0, 1, kNo, 0, 1, 2, kNo, 1, 2, 0, 1, 2});
  CHECK(situation.menu(Actions{1, 2}).actions ==
        Actions{kNo, 1, kNo, kNo, 1, kNo, kNo, 1, 2, kNo, 1, 2, kNo, 1, 2});
  CHECK(situation.imitate({}) == Actions{0, 1, 0, 0, 0});
  CHECK(situation.imitate(Actions{0, 2}) == Actions{0, 0, 0, 0, 0});
  CHECK(situation.chance_of_label(2, 1) == 0.3);
  CHECK(situation.was_tried(3, 0, true));
  CHECK_FALSE(situation.was_tried(0, 1, true));
  CHECK_THROWS_AS(situation.menu(Actions{3}), std::invalid_argument);
  CHECK_THROWS_AS(situation.imitate(Actions{3}), std::invalid_argument);

  // One fence on every action leaves the likeliest allowed action, in a guard too.
  Logger deferring = model;
  deferring.fences = {past(-1, 0, 2, false), past(2, 0, 2, false)};
  for (const Logger& logger : {deferring, deferring.guard()}) {
    const Situation edges(logger, {{0, {-2, 1, 3}}}, 3);
    CHECK(edges.menu().actions == Actions{kNo, 1, kNo, 0, 1, 2, 0, kNo, kNo});
    CHECK(edges.menu(Actions{1, 2}).actions == Actions{kNo, 1, kNo, kNo, 1, 2, kNo, 1, kNo});
  }
}

TEST_CASE("a menu of amounts keeps to the band that was tried, or else to the nearest allowed") {
  const Observations seen = dose_log([](double) { return 4.0; }).observations();
  const Logger model = LoggerFit(seen, {0}, {0}, {0}, true).logger;
  model.validate();
  const Column x{0.2, 0.5, 0.8};
  const Situation situation(model, {{0, x}}, 3);
  const auto offered = [&](size_t point, const std::vector<Code>& allowed) {
    const Menu menu = situation.menu(allowed);
    Subset actions;
    for (size_t choice = 0; choice < menu.choices; ++choice) {
      if (!menu.offers(point, choice)) continue;
      CHECK(situation.choice_of(point, menu.action(point, choice)) == choice);
      actions.push_back(menu.action(point, choice));
    }
    std::ranges::sort(actions);
    return actions;
  };
  for (size_t point = 0; point < x.size(); ++point) {
    const int usual = std::lround(10 + 20 * x[point]);
    CHECK(situation.likeliest(point) == usual);
    const Subset all = offered(point, {});
    CHECK(within({0, usual - 3, usual, usual + 3}, all));
    CHECK((all.at(1) >= usual - 4 && all.back() <= usual + 4));
  }
  CHECK(offered(0, {0, 13, 25}) == Subset{0, 13});
  CHECK(offered(2, {13, 25}) == Subset{25});
  CHECK(offered(0, {3, 40}) == Subset{3});
  CHECK(offered(2, {3, 40}) == Subset{40});

  for (const Code action : {18, 21}) {
    double mean = 0;
    for (int k = 0; k < 200; ++k)
      mean += model.amounts.means.at(situation.dithered_choice(1, action, (k + 0.5) / 200)) / 200;
    CHECK(mean == about(model.amounts.offset(situation.usual(1), action), 0.002));
  }
}
