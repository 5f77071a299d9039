#include <doctest/doctest.h>

#include <cmath>
#include "fsee/search/parents.hpp"

#include "random_problems.hpp"

using namespace fsee;

namespace {

constexpr int kFeatures = 12;

ParentSearch usual_search() {
  return {.candidates = first_features(kFeatures),
          .bars = std::vector<double>(kFeatures, std::log(0.001 / kFeatures)),
          .budget = {0.001},
          .work = 1e9};
}

// Searches fair coins for the parents of `rule`, which is flipped with the chance `noise`.
ParentSet parents_of(auto rule, double noise, const Subset& start = {},
                     const ParentSearch& search = usual_search()) {
  Random random(3);
  const Table table = random_table(std::vector<int>(kFeatures, 2), 1500, random);
  const auto outcomes = noisy_outcome(table, rule, noise, random);
  return find_parents(table, Partition({outcomes, 2}), start, search);
}

bool both(Table::RowView x) { return x[2] == 1 && x[7] == 1; }
bool parity(Table::RowView x) { return (x[1] ^ x[4] ^ x[9]) == 1; }

}  // namespace

TEST_CASE("the parent search drops a wrong start and knows when nothing is left") {
  const ParentSet found = parents_of(both, 0, {0, 2, 5});
  CHECK(features_of(found.parents) == Subset{2, 7});
  CHECK(found.exact);
  CHECK(found.interactions.empty());
}

TEST_CASE("the parent search finds nothing in noise") {
  const ParentSet found = parents_of(both, 0.5);
  CHECK(found.parents.empty());
  CHECK(found.order >= 3);
}

TEST_CASE("the parent search raises its order to find parity") {
  const ParentSet found = parents_of(parity, 0.1);
  CHECK(features_of(found.parents) == Subset{1, 4, 9});
  CHECK(found.interactions == std::vector<Subset>{{1, 4, 9}});
  CHECK_FALSE(found.exact);
}

TEST_CASE("the parent search says which limit stopped it") {
  ParentSearch idle = usual_search();
  idle.work = 0;
  const ParentSet shallow = parents_of(parity, 0.1, {}, idle);
  CHECK(shallow.parents.empty());
  CHECK(shallow.order == 1);
  CHECK_FALSE(shallow.short_of_rows);

  ParentSearch cramped = usual_search();
  cramped.max_cells = 2;
  const ParentSet small = parents_of(both, 0, {}, cramped);
  CHECK(small.parents.size() == 1);
  CHECK(small.too_large);
}
