#include "fsee/boundary/sum_boundary.hpp"

#include "sum_problems.hpp"

using namespace fsee;

TEST_CASE("a real target's boundary holds what moves its mean or its spread, on any threads") {
  Random random(1);
  const Columns x = normal_columns(6, 800, random);
  Frame frame(x, column_of(800, [&](size_t r) {
                return x[1][r] + (x[3][r] > 0 ? 1.5 : 0.5) * normal(random);
              }));
  const Boundary found = frame.boundary();
  REQUIRE(found.features() == Subset{1, 3});
  CHECK(found.scale == Scale::kValues);
  CHECK(features_of(found.sum) == Subset{1});
  CHECK(contains(features_of(found.spread), 3));
  CHECK(frame.boundary({.threads = 3}).links.at(3).log_p == found.links.at(3).log_p);
}

TEST_CASE("a target with heavy tails is fitted by its ranks") {
  Random random(2);
  const Columns x = normal_columns(5, 500, random);
  Frame frame(x, column_of(500, [&](size_t r) {
                return x[2][r] + std::tan(std::numbers::pi * random.uniform());
              }));
  const Boundary found = frame.boundary();
  CHECK(found.features() == Subset{2});
  CHECK(found.scale == Scale::kRanks);
}

TEST_CASE("an exact sum ends the search") {
  Random random(3);
  const Columns x = normal_columns(5, 200, random);
  Frame frame(x, column_of(200, [&](size_t r) { return x[0][r] - 2 * x[4][r]; }));
  const Boundary found = frame.boundary();
  CHECK(found.features() == Subset{0, 4});
  CHECK(found.limit == Limit::kExact);
  CHECK(found.spread.empty());
}

TEST_CASE("a parity of three signs is found, unless the order is held to two") {
  Random random(4);
  const Columns x = normal_columns(6, 600, random);
  Frame frame(x, column_of(600, [&](size_t r) {
                return toss(x[0][r] * x[2][r] * x[5][r] > 0 ? 2 : -2, random);
              }));
  const Boundary found = frame.boundary();
  CHECK(found.features() == Subset{0, 2, 5});
  CHECK(found.interactions == std::vector<Subset>{{0, 2, 5}});
  CHECK(found.scale == Scale::kClasses);
  const Boundary pairs = frame.boundary({.max_order = 2});
  CHECK(pairs.links.empty());
  CHECK(pairs.order == 2);
  CHECK(pairs.limit == Limit::kMaxOrder);
}

TEST_CASE("whole numbers are described as amounts or as labels, whichever fits better") {
  for (const bool amounts : {true, false}) {
    Random random(5);
    const Columns x = normal_columns(3, 400, random);
    Frame frame(x, column_of(400, [&](size_t r) {
                  const int amount = std::clamp<int>(4 + x[1][r] + normal(random), 0, 7);
                  return amounts ? amount : amount * 3 % 8;
                }));
    frame.target.values = frame.y;
    const Boundary found = frame.boundary();
    CHECK(found.features() == Subset{1});
    CHECK(found.scale == (amounts ? Scale::kValues : Scale::kClasses));
  }
}

TEST_CASE("the columns of a known boundary stay, with their own tests") {
  Random random(6);
  const Columns x{random_labels(2, 400, random), normal_columns(1, 400, random)[0]};
  Frame frame(x, column_of(400, [&](size_t r) { return toss(x[1][r], random); }));
  Boundary known{.links = {{0, Link{.log_p = -7}}}, .order = 4, .limit = Limit::kWork};
  const auto extended = [&] {
    return find_sum_boundary(frame.table, frame.variables, frame.target, frame.all(), {}, &known);
  };
  const Boundary found = extended();
  REQUIRE(found.features() == Subset{0, 1});
  CHECK(found.links.at(0).log_p == -7);
  CHECK(found.order == 4);
  known.limit = Limit::kExact;
  CHECK(extended().features() == Subset{0});
}

TEST_CASE("with groups, a column that only tells subjects apart is dropped") {
  Random random(7);
  std::vector<Row> groups(600);
  for (Row r = 0; r < 600; ++r) groups[r] = r / 20;
  const Columns traits = normal_columns(5, 30, random);
  Columns x = normal_columns(4, 600, random);
  for (const int f : {1, 2, 3}) x[f] = column_of(600, [&](size_t r) { return traits[f][r / 20]; });
  Frame frame(x, column_of(600, [&](size_t r) {
                return x[0][r] + traits[4][r / 20] + normal(random) / 2;
              }));
  CHECK(frame.boundary().links.size() > 1);
  frame.relate(related_by(groups));
  const Boundary found = frame.boundary();
  REQUIRE(found.features() == Subset{0});
  CHECK(found.links.at(0).test == Test::kSandwich);
}
