#include <doctest/doctest.h>

#include "fsee/boundary/boundary.hpp"
#include "random_problems.hpp"

using namespace fsee;

namespace {

Boundary boundary_among(const Subset& candidates, const Table& table, const std::vector<Code>& y,
                        const BoundarySettings& settings = {}) {
  Variables variables = variables_of(table, candidates, 1, 1);
  return find_boundary(table, variables, {{y, 2}}, candidates, settings);
}

Boundary boundary_of(const Table& table, const std::vector<Code>& y,
                     const BoundarySettings& settings = {}) {
  return boundary_among(first_features(table.features()), table, y, settings);
}

}  // namespace

TEST_CASE("a boundary holds the parent, the child and the spouse, and nothing further off") {
  Random random(1);
  const auto noisy = [&](int bit) { return static_cast<Code>(bit ^ (random.below(10) == 0)); };
  Table table(std::vector(6, 2));
  std::vector<Code> y;
  for (int r = 0; r < 3000; ++r) {
    const Code grandparent = random.below(2);
    const Code spouse = random.below(2);
    const Code parent = noisy(grandparent);
    y.push_back(noisy(parent));
    const Code child = noisy(y.back() | spouse);
    table.append(std::array<Code, 6>{grandparent, parent, child, spouse, noisy(child),
                                     static_cast<Code>(random.below(2))});
  }
  const Boundary found = boundary_of(table, y);
  REQUIRE(found.features() == Subset{1, 2, 3});
  CHECK(found.links.at(1).test == Test::kNeighbour);
  CHECK(found.links.at(2).test == Test::kNeighbour);
  const Link& spouse = found.links.at(3);
  CHECK(spouse.test == Test::kSpouse);
  CHECK(spouse.child == 2);
  CHECK(spouse.given == Subset{2});
  CHECK(spouse.statistic ==
        significance(table, Partition({y, 2}).given(table, {2}), {3}).statistic);
  CHECK_FALSE(found.used_clauses);
}

TEST_CASE("a boundary finds an exact parity, on any threads") {
  Random random(2);
  const Table table = random_table(std::vector(15, 2), 800, random);
  const auto y = noisy_outcome(table, [](auto x) { return x[2] ^ x[7] ^ x[11]; }, 0, random);
  for (const int threads : {1, 3}) {
    const Boundary found = boundary_of(table, y, {.threads = threads});
    REQUIRE(found.features() == Subset{2, 7, 11});
    CHECK(found.links.at(2).test == Test::kConditional);
    CHECK(found.links.at(2).given == Subset{7, 11});
    CHECK(found.interactions == std::vector<Subset>{{2, 7, 11}});
    CHECK(found.limit == Limit::kExact);
  }
}

TEST_CASE("relabelled columns and copies of the outcome are set aside") {
  Random random(3);
  Table table(std::vector(3, 2));
  std::vector<Code> y;
  for (int r = 0; r < 300; ++r) {
    const Code cause = random.below(2);
    y.push_back(cause ^ (random.below(10) == 0));
    table.append(std::array<Code, 3>{cause, static_cast<Code>(1 - cause), y.back()});
  }
  const Boundary found = boundary_of(table, y);
  CHECK(found.features() == Subset{0});
  CHECK(found.substitutes == std::map<int, Subset>{{0, {1}}});
  CHECK(found.outcome_copies == Subset{2});
  CHECK(boundary_among({2}, table, y).features() == Subset{2});
}

TEST_CASE("in noise, a boundary is empty and names what ended the search") {
  const auto limit = [](int features, size_t rows, const BoundarySettings& settings) {
    Random random(4);
    const Table table = random_table(std::vector(features, 2), rows, random);
    const Boundary found = boundary_of(table, random_rows({2}, rows, random), settings);
    CHECK(found.links.empty());
    CHECK(found.out_of_time == (settings.watch != nullptr));
    return found.limit;
  };
  Watch watch;
  watch.stop = true;
  CHECK(limit(3, 500, {}) == Limit::kColumns);
  CHECK(limit(12, 30, {}) == Limit::kRows);
  CHECK(limit(12, 500, {.max_order = 2}) == Limit::kMaxOrder);
  CHECK(limit(12, 500, {.watch = &watch}) == Limit::kTime);
  CHECK(limit(1000, 200, {}) == Limit::kWork);
  CHECK(limit(4, 60, {.method = Method::kTsetlin}) == Limit::kClauses);
}
