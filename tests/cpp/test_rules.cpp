#include <cmath>
#include <numeric>

#include "fsee/data/ranks.hpp"
#include "fsee/rules/cuts.hpp"
#include "fsee/rules/folds.hpp"
#include "fsee/rules/interactions.hpp"
#include "fsee/rules/masked_sums.hpp"
#include "fsee/rules/picking.hpp"
#include "fsee/rules/validation.hpp"
#include "paths.hpp"
#include "random_problems.hpp"

using namespace fsee;

namespace {

// Fair bits, and a class whose log-odds are a function of them.
struct RuleTask {
  static constexpr size_t kBits = 10;

  template <class LogOdds>
  RuleTask(size_t rows, LogOdds log_odds_of) : weights(rows, 1) {
    Random random(5);
    std::vector<std::uint8_t> row(kBits);
    for (size_t r = 0; r < rows; ++r) {
      for (auto& bit : row) bit = random.below(2);
      samples.append(row);
      log_odds.push_back(log_odds_of(row));
      y.push_back(random.uniform() < 1 / (1 + std::exp(-log_odds.back())));
    }
  }

  Examples examples() const { return {{y, 2}, {}, weights}; }
  std::vector<double> scores(double slope, double shift) const {
    std::vector<double> scores;
    for (const double each : log_odds) scores.insert(scores.end(), {0, slope * each + shift});
    return scores;
  }

  Samples samples{kBits};
  std::vector<Code> y;
  std::vector<double> weights, log_odds;
};

double two_rules(const std::vector<std::uint8_t>& x) {
  return 3.0 * (x[0] && !x[1] && x[2]) - 2.0 * (x[5] && x[7]);
}

}  // namespace

TEST_CASE("masked sums match the plain sums, to their rounding") {
  on_every_path([] {
    Random random(1);
    for (const size_t rows : {1, 31, 32, 257, 3000}) {
      std::vector<double> values(rows);
      RowSet set(ceil_div(rows, kWordBits));
      double sum = 0;
      for (size_t r = 0; r < rows; ++r) {
        values[r] = 7 * random.uniform() - 2;
        if (random.below(2) == 0) continue;
        set[r / kWordBits] |= Word{1} << r % kWordBits;
        sum += values[r];
      }
      CHECK(std::abs(MaskedSums(values)(set) - sum) <= 5.0 / 32'000 * rows);
    }
  });
}

TEST_CASE("the area under the curve is the weighted share of pairs in order") {
  Random random(2);
  std::vector<double> scores(60);
  std::vector<double> weights(60);
  std::vector<Code> labels(60);
  for (size_t r = 0; r < 60; ++r)
    scores[r] = random.below(9), weights[r] = random.uniform(), labels[r] = random.below(3);
  double ahead = 0;
  double pairs = 0;
  for (size_t a = 0; a < 60; ++a) {
    for (size_t b = 0; b < 60; ++b) {
      const double weight = labels[a] == 1 && labels[b] != 1 ? weights[a] * weights[b] : 0;
      pairs += weight, ahead += weight * ((scores[a] > scores[b]) + (scores[a] == scores[b]) / 2.0);
    }
  }
  CHECK(area_under_curve(scores, labels, 1, weights) == doctest::Approx(ahead / pairs));
  CHECK(std::isnan(area_under_curve(scores, labels, 3)));
}

TEST_CASE("a cut goes where the class changes, and the others are even") {
  Matrix counts(200, 2);
  for (size_t code = 0; code < 200; ++code) counts[code][0] = counts[code][1] = 10;
  CHECK(learn_cuts(counts) == std::vector{25, 50, 75, 100, 125, 150, 175});
  for (size_t code = 193; code < 200; ++code) counts[code][0] = 0, counts[code][1] = 20;
  CHECK(learn_cuts(counts) == std::vector{25, 50, 75, 100, 125, 150, 175, 193});
  CHECK(learn_cuts(Matrix(5, 2)).empty());
}

TEST_CASE("picking finds planted rules and their weights, alike on every path") {
  const RuleTask task(8000, two_rules);
  WeightedClauses offered;  // one has a literal to spare, and the other lacks one
  offered.add(Literals{0, 2, 4, 11}, 1, 5);
  offered.add(Literals{5}, 1, -3);
  std::vector<std::int32_t> first;
  on_every_path([&] {
    const auto cards = pick_rules(task.samples, task.examples(), std::array{offered}, {}, {{1, 2}});
    CHECK(cards[0].rules.weights.size() == 1);
    const auto& [rules, base, unit, lines] = cards[1];
    REQUIRE(rules.classes == std::vector<Code>{0, 1});
    CHECK(rules.clauses.literals == Literals{5, 7, 0, 2, 11});
    CHECK(unit * rules.weights[0] == doctest::Approx(2).epsilon(0.1));
    CHECK(unit * rules.weights[1] == doctest::Approx(3).epsilon(0.1));
    CHECK(std::abs(unit * (base[1] - base[0])) < 0.1);
    if (first.empty()) first = rules.weights;
    CHECK(rules.weights == first);
  });
}

TEST_CASE("sweeps propose the cells of a parity, and nothing where columns act alone") {
  std::vector<int> columns(RuleTask::kBits);
  std::iota(columns.begin(), columns.end(), 0);
  const RuleTask parity(3000, [](const auto& x) { return (x[1] ^ x[4] ^ x[8]) - 0.5; });
  const auto seeds = interaction_clauses(parity.samples, columns, parity.examples(), 0, 1);
  CHECK(seeds.weights.size() == 16);
  for (const size_t literal : seeds.clauses.literals)
    CHECK(std::ranges::count(std::array{1, 4, 8}, literal % RuleTask::kBits) == 1);
  const RuleTask plain(3000, [](const auto& x) { return x[1] - x[4]; });
  CHECK(interaction_clauses(plain.samples, columns, plain.examples(), 0, 1).weights.empty());
}

TEST_CASE("calibration undoes a slope and a shift, and the choice takes the first good model") {
  const RuleTask task(8000, two_rules);
  const Validation bold = validate(task.scores(2, 1), task.examples());
  CHECK(bold.calibration.slope == doctest::Approx(0.5).epsilon(0.04));
  CHECK(std::abs(bold.calibration.shifts[1] - bold.calibration.shifts[0] + 0.5) < 0.1);
  CHECK(bold.beats_baseline);
  for (const CalibrationBin& bin : bold.bins) CHECK(std::abs(bin.predicted - bin.observed) < 0.05);

  const Validation blind = validate(task.scores(0, 1), task.examples());
  CHECK_FALSE(blind.beats_baseline);
  CHECK(blind.loss == doctest::Approx(blind.baseline_loss).epsilon(0.001));
  CHECK_FALSE(simplest_good_enough(std::array{blind}));
  CHECK(simplest_good_enough(
            std::array{blind, bold, validate(task.scores(1, 0), task.examples())}) == 1);
}

TEST_CASE("masked sums match a sum of each row") {
  Random random(5);
  for (const size_t rows : {1, 31, 256, 700}) {
    const auto values =
        mapped(numbers_below<int>(rows), [&](int) { return random.uniform() - 0.4; });
    RowSet mask(ceil_div(rows, kWordBits));
    double expected = 0;
    for (size_t row = 0; row < rows; ++row) {
      if (random.below(2) == 0) continue;
      mask[row / kWordBits] |= Word{1} << row % kWordBits;
      expected += values[row];
    }
    on_every_path([&] { CHECK(std::abs(MaskedSums(values)(mask) - expected) < 1e-3); });
  }
}

TEST_CASE("folds share no row, spread each class, and keep a class's only row") {
  std::vector<Code> y(101);
  for (size_t r = 0; r < 10; ++r) y[r] = 1;
  y[100] = 2;
  std::vector<double> weights(101, 1);
  std::vector<int> times(101);
  for (const auto& fold : calibration_folds({{y, 3}, {}, weights}, 0).rows) {
    CHECK(std::ranges::count_if(fold, [&](Row row) { return y[row] == 1; }) == 2);
    for (const Row row : fold) ++times[row];
  }
  CHECK(std::ranges::count(times, 1) == 100);
  CHECK(times[100] == 0);
}
