#include "decision_logs.hpp"
#include "designs.hpp"
#include "fsee/fitted_q/constants.hpp"
#include "fsee/fitted_q/tabular.hpp"
#include "paths.hpp"

using namespace fsee;

namespace {

// By function, and then by value.
Columns expanded(const Spline& spline, const Column& values) {
  Columns functions(spline.size());
  std::vector<Strip> strips(spline.size());
  for (size_t first = 0; first < values.size(); first += kStripRows) {
    const size_t rows = std::min(kStripRows, values.size() - first);
    spline.expand(std::span(values).subspan(first, rows), strips.data());
    for (size_t f = 0; f < strips.size(); ++f)
      std::copy_n(strips[f].value.begin(), rows, std::back_inserter(functions[f]));
  }
  return functions;
}

// Centred and orthogonal, with unit variance unless they are at the highest peak.
void check_orthogonal(const Columns& functions) {
  const auto rows = static_cast<double>(functions.at(0).size());
  for (size_t f = 0; f < functions.size(); ++f) {
    const Column& own = functions[f];
    CHECK(std::accumulate(own.begin(), own.end(), 0.0) / rows == about(0));
    for (size_t g = 0; g < f; ++g) CHECK(naive_dot(own, functions[g]) / rows == about(0));
    const double peak = largest_gap(own, Column(own.size()));
    const double variance = naive_dot(own, own) / rows;
    CHECK(peak < fitted::kHighestPeak + 1e-4);
    CHECK(variance < 1 + 1e-4);
    CHECK((variance == about(1) || peak == about(fitted::kHighestPeak)));
  }
}

// It has a source of each kind: inputs 0 and 4, a forecast, and the chances of two actions.
FeatureMap map_of_every_source(const InputValues& values) {
  FeatureMap map;
  map.splines[0] = Spline::fit(values.at(0), false);
  map.splines[4] = Spline::fit(values.at(4), true);
  map.splines[forecast_source(0)] = Spline::fit(Column{-3, -1, 0, 2, 3}, false);
  map.forecasts = {{{{{0, 0}}, {{0, 1}, {4, 0}}}, {1.5, -0.5}}};
  map.rule = {{{}, {{0, 0}}}, {0, 0, 1, 2, -1, -3}};
  map.chances = {2, 0};
  map.features.products = {
      {}, {{0, 2}, {4, 1}}, {{forecast_source(0), 1}}, {{kChanceSource, 0}}, {{kChanceSource, 1}}};
  map.features.weights = {1, 0.5, 2, 3, 1};
  return map;
}

}  // namespace

TEST_CASE("a spline's functions are orthogonal, and the first is the line") {
  Random random(1);
  Column values = column_of(600, [&](size_t) { return 50 + 10 * random.uniform(); });
  const Spline whole = Spline::fit(values, false);
  CHECK_NOTHROW(whole.validate());
  REQUIRE(whole.size() == fitted::kKnotQuantiles.size() - 1);
  CHECK(whole.lines == 1);
  check_orthogonal(expanded(whole, values));
  CHECK(naive_correlation(expanded(whole, values)[0], values) == about(1));
  // It never saw a missing value, so that can only stand for the median.
  CHECK(whole.fill == about(55, 0.01));
  CHECK(expanded(whole, {NAN}) == expanded(whole, {whole.fill}));

  for (size_t r = 0; r < values.size(); r += 5) values[r] = NAN;
  const Spline holed = Spline::fit(values, false);
  CHECK(holed.size() == whole.size() + 1);
  CHECK(holed.lines == 2);
  const Columns functions = expanded(holed, values);
  check_orthogonal(functions);
  const Column missing = column_of(values.size(), [](size_t r) { return r % 5 == 0; });
  CHECK(naive_correlation(functions[1], missing) == about(1));
  CHECK(functions[0][0] == about(0));
}

TEST_CASE("a spline is straight between its knots and flat beyond them") {
  Random random(2);
  Column values = normal_columns(1, 2000, random)[0];
  values[0] = 1e300, values[1] = -INFINITY;
  const Spline spline = Spline::fit(values, false);
  const Column& knots = spline.knots;
  CHECK((knots[0] > -4 && knots.back() < 4));
  CHECK(expanded(spline, {-1e9, -INFINITY, 1e9, INFINITY}) ==
        expanded(spline, {knots[0], knots[0], knots.back(), knots.back()}));
  for (size_t k = 1; k < knots.size(); ++k) {
    for (const Column& at :
         expanded(spline, {knots[k - 1], (3 * knots[k - 1] + knots[k]) / 4, knots[k]}))
      CHECK(at[1] == about((3 * at[0] + at[2]) / 4));
  }
  const Column vast{-1.7e308, 0, 1.7e308};
  check_orthogonal(expanded(Spline::fit(vast, false), vast));
}

TEST_CASE("a rare value's function stops at the highest peak, and a constant has no function") {
  Column values(1000);
  values[3] = 1;
  for (const bool labels : {false, true}) {
    const Columns functions = expanded(Spline::fit(values, labels), values);
    REQUIRE(functions.size() == 1);
    CHECK(std::abs(functions[0][3]) == about(fitted::kHighestPeak));
    check_orthogonal(functions);
    for (const Column& flat : {Column(9, 2.5), Column(9, NAN), Column()}) {
      CHECK(Spline::fit(flat, labels).size() == 0);
      CHECK_NOTHROW(Spline::fit(flat, labels).validate());
    }
  }
}

TEST_CASE("the commonest labels have a function each, and all others share their values") {
  const Column few{7, 2, 2, 9, 7, 2, 4, 9, 2, 7};
  const Spline small = Spline::fit(few, true);
  CHECK(small.size() == 3);
  check_orthogonal(expanded(small, few));

  Column many;
  for (size_t label = 0; label < fitted::kMostIndicators + 5; ++label)
    many.insert(many.end(), label < 5 ? 1 : 3, label);
  const Spline large = Spline::fit(many, true);
  CHECK(large.size() == fitted::kMostIndicators);
  CHECK(large.lines == fitted::kFewFunctions);
  CHECK(expanded(large, {0, 4}) == expanded(large, {5.5, 1000}));
  CHECK(expanded(large, {5}) != expanded(large, {0}));
  check_orthogonal(expanded(large, many));
}

TEST_CASE("a design holds the products of inputs, forecasts and chances, in both layouts") {
  Random random(3);
  constexpr size_t kPoints = 300;
  const InputValues values{{0, normal_columns(1, kPoints, random)[0]},
                           {4, random_labels(3, kPoints, random)}};
  const FeatureMap map = map_of_every_source(values);
  CHECK(map.inputs() == Subset{0, 4});
  const Columns x = expanded(map.splines.at(0), values.at(0));
  const Columns z = expanded(map.splines.at(4), values.at(4));
  const Column forecast =
      column_of(kPoints, [&](size_t r) { return 1.5 * x[0][r] - 0.5 * x[1][r] * z[0][r]; });
  const auto third = [&](size_t r) { return std::exp(-1 - 3 * x[0][r]); };
  const auto total = [&](size_t r) { return 1 + std::exp(1 + 2 * x[0][r]) + third(r); };
  const Column bent = expanded(map.splines.at(forecast_source(0)), forecast)[1];
  const Columns expected{Column(kPoints, 1),
                         column_of(kPoints, [&](size_t r) { return x[2][r] * z[1][r] / 2; }),
                         column_of(kPoints, [&](size_t r) { return 2 * bent[r]; }),
                         column_of(kPoints, [&](size_t r) { return 3 * third(r) / total(r); }),
                         column_of(kPoints, [&](size_t r) { return 1 / total(r); })};
  on_every_path([&] {
    const Design design = map.design(values, kPoints);
    REQUIRE(design.width() == expected.size());
    REQUIRE(design.stride() == kLanes);
    for (size_t f = 0; f < design.stride(); ++f) {
      const Column by_row = column_of(kPoints, [&](size_t r) { return design.row(r)[f]; });
      CHECK(largest_gap(by_row, f < design.width() ? expected[f] : Column(kPoints)) < 1e-5);
      if (f >= design.width()) continue;
      CHECK(by_row == column_of(kPoints, [&](size_t r) {
              return design.strips(r / kStripRows)[f]->value[r % kStripRows];
            }));
    }
  });
  CHECK_THROWS_AS(map.design({{0, values.at(0)}}, kPoints), std::invalid_argument);
  CHECK_THROWS_AS(map.design(values, kPoints + 1), std::invalid_argument);
}

TEST_CASE("a feature map that would read what it lacks is refused") {
  const FeatureMap good = map_of_every_source({{0, {1, 2, 3, 4}}, {4, {0, 1, 2, 2}}});
  CHECK_NOTHROW(good.validate());
  using Change = void (*)(FeatureMap&);
  const std::vector<Change> changes{
      [](FeatureMap& map) { map.features.products[1][0] = {0, 3}; },
      [](FeatureMap& map) { map.features.products[1][0] = {0, -1}; },
      [](FeatureMap& map) { map.features.products[1][0] = {1, 0}; },
      [](FeatureMap& map) { map.features.products[1][0] = {kChanceSource, 2}; },
      [](FeatureMap& map) { map.features.weights.pop_back(); },
      [](FeatureMap& map) { map.features.weights[0] = NAN; },
      [](FeatureMap& map) { map.features = {}; },
      [](FeatureMap& map) { map.forecasts[0].products[0][0] = {forecast_source(0), 0}; },
      [](FeatureMap& map) { map.forecasts.push_back(map.forecasts[0]); },
      [](FeatureMap& map) { map.forecasts.clear(); },
      [](FeatureMap& map) { map.rule.products[1][0] = {kChanceSource, 0}; },
      [](FeatureMap& map) { map.rule.weights.push_back(0); },
      [](FeatureMap& map) { map.chances[0] = 3; },
      [](FeatureMap& map) { map.splines[kChanceSource] = map.splines[0]; },
      [](FeatureMap& map) { map.splines[0].knots.clear(); },
      [](FeatureMap& map) { map.splines[0].knots[0] = 9; },
      [](FeatureMap& map) { map.splines[0].weights.push_back(0); },
      [](FeatureMap& map) { map.splines[0].fill = NAN; },
      [](FeatureMap& map) { map.splines[0].lines = 4; }};
  for (size_t i = 0; i < changes.size(); ++i) {
    CAPTURE(i);
    FeatureMap map = good;
    changes[i](map);
    CHECK_THROWS_AS(map.validate(), std::invalid_argument);
  }
}

TEST_CASE("the table agrees with a dense solve of its three levels") {
  Random random(5);
  constexpr size_t kSteps = 120, kStates = 4, kChoices = 3;
  const Trajectories steps = lone_steps(drawn_actions(kChoices, kSteps, random), kChoices);
  // Two inputs make the state, and state 3 never has action 2.
  const Column state =
      column_of(kSteps, [&](size_t r) { return random.below(steps.actions[r] == 2 ? 3 : 4); });
  const InputValues values{
      {0, column_of(kSteps, [&](size_t r) { return state[r] < 2 ? NAN
                                                   : r % 2      ? 0.0
                                                                : -0.0; })},
      {1, column_of(kSteps, [&](size_t r) { return std::fmod(state[r], 2); })}};
  const JointStates joint = JointStates::of(values, steps).value();
  CHECK(joint.states() == kStates);
  CHECK(joint.pairs() == kStates * kChoices - 1);

  const auto logged = [&](size_t r, Code action) { return state[r] != 3 || action != 2; };
  const auto levels = [&](size_t r, Code action) {
    const auto own = static_cast<size_t>(state[r]);
    Column f(1 + kStates + kStates * kChoices);
    f[0] = std::sqrt(fitted::kSharedVariance);
    f[1 + own] = 1 / std::sqrt(fitted::kTableRidge);
    f[1 + kStates + own * kChoices + action] = logged(r, action) ? f[1 + own] : 0;
    return f;
  };
  const Column weights = column_of(kSteps, [&](size_t) { return 0.1 + random.uniform(); });
  const Column amounts = column_of(kSteps, [&](size_t) { return random.uniform(); });
  const std::vector<Code> given = drawn_actions(kChoices, kSteps, random);
  std::vector<Code> asked = drawn_actions(kChoices, kSteps, random);
  asked[5] = Smoother::kNoAction;
  const TabularRidge table(joint, steps.actions, weights);
  CHECK(largest_gap(table.predict(table.solve(table.sums(given, amounts)), asked),
                    DenseRidge(levels, steps.actions, weights).predictions(given, amounts, asked)) <
        1e-9);

  const Column unlogged = column_of(kSteps, [&](size_t r) { return !logged(r, given[r]); });
  REQUIRE(naive_dot(amounts, unlogged) > 0);
  CHECK(table.unsupported(given, amounts) == about(naive_dot(amounts, unlogged), 1e-12));
  CHECK(table.unsupported(steps.actions, amounts) == 0);

  // The prior must not shrink the targets' level.
  const Column targets(kSteps, 1000);
  const Smoothed level(table, steps.actions, weights, targets);
  CHECK(largest_gap(level.at(table, given), targets) < 1e-9);
}

TEST_CASE("there is no table where too many steps are the only visit to their state") {
  const Trajectories steps = lone_steps(std::vector<Code>(200), 1);
  const auto with_singletons = [&](size_t count) {
    return JointStates::of({{0, column_of(200, [&](size_t r) { return std::min(r, count); })}},
                           steps);
  };
  const auto most = static_cast<size_t>(200 * fitted::kMostSingletons);
  CHECK(with_singletons(most - 1).has_value());
  CHECK_FALSE(with_singletons(most + 1).has_value());
}
