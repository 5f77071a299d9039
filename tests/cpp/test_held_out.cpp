#include "fsee/boundary/held_out.hpp"

#include "fsee/boundary/constants.hpp"
#include "sum_problems.hpp"

using namespace fsee;

namespace {

HeldOut held_out_of(const Frame& frame, const BoundarySettings& settings = {}) {
  return cross_validate(frame.table, frame.target, frame.all(), settings, frame.scale(),
                        frame.all());
}

double mean_score(const HeldOut& found) {
  REQUIRE(found.scores.size() == boundary::kFolds);
  return std::accumulate(found.scores.begin(), found.scores.end(), 0.0) / boundary::kFolds;
}

// The share of pairs of a row of the class and another row that are in order. Ties count half.
double naive_area(const Column& scores, const Column& y, double label) {
  double ordered = 0, pairs = 0;
  for (size_t i = 0; i < y.size(); ++i) {
    for (size_t j = 0; j < y.size() && y[i] == label; ++j) {
      if (y[j] != label) ++pairs, ordered += scores[i] == scores[j] ? 0.5 : scores[i] > scores[j];
    }
  }
  return ordered / pairs;
}

}  // namespace

// Every group holds the same rows, so every fold does, however the groups are dealt.
TEST_CASE("a fold's AUC is the share of pairs in order, averaged over the classes") {
  const Columns by_class_and_label[] = {{{6, 3, 1}, {1, 2, 5}}, {{7, 2, 1}, {1, 5, 2}, {1, 2, 4}}};
  for (const Columns& counts : by_class_and_label) {
    Column x, y;
    for (size_t c = 0; c < counts.size(); ++c) {
      for (size_t label = 0; label < 3; ++label)
        x.insert(x.end(), counts[c][label], label), y.insert(y.end(), counts[c][label], c);
    }
    double expected = 0;
    for (size_t c = 0; c < counts.size(); ++c) {
      const Column chances = column_of(
          x.size(), [&](size_t r) { return counts[c][x[r]] / std::ranges::count(x, x[r]); });
      expected += naive_area(chances, y, c) / std::ssize(counts);
    }
    std::vector<Row> groups(40 * x.size());
    for (size_t r = 0; r < groups.size(); ++r) groups[r] = r / x.size();
    Frame frame({column_of(groups.size(), [&](size_t r) { return x[r % x.size()]; })},
                column_of(groups.size(), [&](size_t r) { return y[r % y.size()]; }));
    frame.relate(related_by(groups));
    const HeldOut found = held_out_of(frame);
    CHECK(largest_gap(found.scores, Column(boundary::kFolds, expected)) < 1e-9);
    CHECK(found.losses[0] == about(expected - 0.5));
  }
}

TEST_CASE("numbers get R squared, and a column the share that it explains, on any threads") {
  Random random(1);
  const Columns x = normal_columns(3, 1000, random);
  const Frame frame(
      x, column_of(1000, [&](size_t r) { return 2 * x[0][r] + x[2][r] + normal(random); }));
  const HeldOut found = held_out_of(frame);
  CHECK(found.rows == 1000);
  CHECK(mean_score(found) == about(5.0 / 6, 0.02));
  CHECK(largest_gap(found.losses, Column{4.0 / 6, 0, 1.0 / 6}) < 0.05);
  CHECK(found.times_kept == std::vector{5, 0, 5});
  CHECK(held_out_of(frame, {.threads = 3}).scores == found.scores);
  CHECK(held_out_of(frame, {.seed = 1}).scores != found.scores);
}

TEST_CASE("columns that were chosen from noise score nothing on other rows") {
  Random random(2);
  const Columns x = normal_columns(40, 100, random);
  const Frame frame(x, normal_columns(1, 100, random)[0]);
  const HeldOut found = held_out_of(frame, {.alpha = 0.99, .max_order = 1});
  CHECK(std::ranges::max(found.times_kept) > 0);
  CHECK(mean_score(found) < 0);
}

TEST_CASE("a subject's rows stay in one fold") {
  Random random(3);
  std::vector<Row> groups(400);
  for (Row r = 0; r < 400; ++r) groups[r] = r % 20;
  const Column traits = normal_columns(1, 20, random)[0];
  Frame frame({Column(groups.begin(), groups.end())},
              column_of(400, [&](size_t r) { return traits[r % 20] + normal(random) / 10; }));
  CHECK(mean_score(held_out_of(frame)) > 0.9);
  frame.relate(related_by(groups));
  CHECK(mean_score(held_out_of(frame)) < 0.01);
}

TEST_CASE("a fold without both classes is not scored, and classes have no R squared") {
  Random random(4);
  const Frame frame(normal_columns(1, 50, random), column_of(50, [](size_t r) { return r < 3; }));
  CHECK(held_out_of(frame).scores == Column(3, 0.5));
  CHECK_THROWS_AS(cross_validate(frame.table, frame.target, {0}, {}, Scale::kValues, {}),
                  std::invalid_argument);
}

TEST_CASE("the sample of a long table keeps every row of a rare class") {
  constexpr size_t kCount = 2 * boundary::kMostHeldOutRows;
  const Frame frame({Column(kCount)}, column_of(kCount, [](size_t r) { return r < 5; }));
  const HeldOut found = cross_validate(frame.table, frame.target, {}, {}, Scale::kClasses, {});
  CHECK(found.rows == boundary::kMostHeldOutRows);
  CHECK(found.scores.size() == 5);
}
