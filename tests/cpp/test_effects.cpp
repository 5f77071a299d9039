#include "fsee/boundary/effects.hpp"

#include "fsee/boundary/constants.hpp"
#include "sum_problems.hpp"

using namespace fsee;

namespace {

std::vector<Effect> effects_in(const Frame& frame, Scale scale, const Sum& sum,
                               const Sum& spread = {}) {
  Boundary boundary{.scale = scale, .sum = sum, .spread = spread};
  for (const int feature : joined(features_of(sum), features_of(spread))) boundary.links[feature];
  return effects_of(frame.table, frame.variables, frame.target, boundary);
}

Column curve_at(const Effect& effect, const std::function<double(double)>& curve) {
  return column_of(effect.values.size(), [&](size_t i) { return curve(effect.values[i]); });
}

}  // namespace

TEST_CASE("an effect is the mean prediction in the target's units, also from a sample of rows") {
  Random random(1);
  constexpr size_t kCount = 2 * boundary::kAveragedRows;
  const Columns x{normal_columns(1, kCount, random)[0], random_labels(3, kCount, random)};
  const Frame frame(x, column_of(kCount, [&](size_t r) { return 3 * x[0][r] + 10 * x[1][r]; }));
  CHECK(effects_in(frame, Scale::kValues, {}).empty());
  const auto effects = effects_in(frame, Scale::kValues, frame.lines({1, 0}));
  REQUIRE(effects.size() == 2);
  const Effect& line = effects[0];
  CHECK(line.quantity == Quantity::kMean);
  REQUIRE(line.values.size() == boundary::kGridValues);
  CHECK(std::ranges::is_sorted(line.values));
  CHECK(line.values.back() == about(1.96, 0.05));
  const double rest = 10 * naive_dot(x[1], Column(kCount, 1)) / kCount;
  CHECK(largest_gap(line.predictions, curve_at(line, [&](double v) { return 3 * v + rest; })) <
        0.1);
  CHECK(line.partners.empty());
  const Effect& label = effects[1];
  REQUIRE(label.codes == std::vector{0, 1, 2});
  CHECK(std::isnan(label.values[0]));
  CHECK(label.predictions[2] - label.predictions[0] == about(20));
}

TEST_CASE("missing values come last in an effect, and rare labels are left out") {
  Random random(2);
  const Columns x{column_of(400, [&](size_t r) { return r % 10 == 0 ? NAN : normal(random); }),
                  column_of(400, [](size_t r) { return r < 3 ? r : 3 + r % 12; })};
  const Frame frame(x, column_of(400, [&](size_t r) { return r % 10 == 0 ? 9 : x[0][r]; }));
  const auto effects = effects_in(frame, Scale::kValues, frame.lines({0, 1}));
  CHECK(std::isnan(effects[0].values.back()));
  CHECK(effects[0].predictions.back() == about(9));
  CHECK(effects[1].codes == without(first_features(15), {0, 1, 2}));
}

TEST_CASE("an effect that a partner reverses is split by that partner") {
  Random random(3);
  Columns x = normal_columns(2, 600, random);
  x.push_back(column_of(600, [](size_t r) { return r % 3 > 0; }));
  const Frame frame(
      x, column_of(600, [&](size_t r) { return x[0][r] * (x[1][r] / 99 + 2 * x[2][r] - 1); }));
  const Sum sum = with(parts_of(frame.term({0, 1})), frame.term({0, 2}));
  const Effect effect = effects_in(frame, Scale::kValues, sum)[0];
  CHECK(effect.partners == Subset{1, 2});
  CHECK(effect.split == 2);
  CHECK(effect.split_code == 1);
  CHECK(effect.shared == about(1.0 / 9, 0.01));
  CHECK(largest_gap(effect.lower, effect.values) < 0.01);
  CHECK(largest_gap(effect.upper, curve_at(effect, std::negate())) < 0.01);

  const Frame faint(x, column_of(600, [&](size_t r) { return x[0][r] * (9 + x[2][r]); }));
  CHECK(effects_in(faint, Scale::kValues, sum)[0].split == -1);
}

TEST_CASE("for classes, an effect is the chance of the rarer of two, or of the one most moved") {
  const Columns x{column_of(200, [](size_t r) { return r / 100; })};
  const auto effect_on = [&](const std::function<double(size_t)>& label) {
    const Frame frame(x, column_of(200, label));
    return effects_in(frame, Scale::kClasses, frame.lines({0}))[0];
  };
  const Effect two = effect_on([](size_t r) { return r >= 10 && r < 160; });
  CHECK(two.quantity == Quantity::kChance);
  CHECK(two.outcome == 0);
  CHECK(largest_gap(two.predictions, Column{0.1, 0.4}) < 0.01);
  const Effect three = effect_on([](size_t r) {
    return r % 100 < (r < 100 ? 10 : 50) ? 2 : r % 100 < (r < 100 ? 40 : 60) ? 0 : 1;
  });
  CHECK(three.outcome == 2);
  CHECK(largest_gap(three.predictions, Column{0.1, 0.5}) < 0.01);
}

TEST_CASE("where ranks were fitted, an effect is a median") {
  Random random(4);
  const Columns x{random_labels(2, 1000, random)};
  const Frame frame(x, column_of(1000, [&](size_t r) {
                      return r % 100 == 0 ? 1e9 : 4 * x[0][r] + 2 * normal(random);
                    }));
  const Effect effect = effects_in(frame, Scale::kRanks, frame.lines({0}))[0];
  CHECK(effect.quantity == Quantity::kMedian);
  CHECK(largest_gap(effect.predictions, Column{0, 4}) < 0.4);
}

TEST_CASE("a column that moves only the spread has the size of the errors as its effect") {
  const Columns x{column_of(400, [](size_t r) { return r % 2; }),
                  column_of(400, [](size_t r) { return r / 2 % 2; })};
  const Frame frame(x, column_of(400, [&](size_t r) {
                      return 5 * x[1][r] + (r < 200 ? 1 : -1) * (1 + 2 * x[0][r]);
                    }));
  const auto effects = effects_in(frame, Scale::kValues, frame.lines({1}), frame.lines({0, 1}));
  REQUIRE(effects.size() == 2);
  CHECK(effects[0].quantity == Quantity::kError);
  CHECK(largest_gap(effects[0].predictions, Column{1, 3}) < 1e-4);
  CHECK(effects[1].quantity == Quantity::kMean);
}
