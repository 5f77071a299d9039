#include <doctest/doctest.h>

#include "fsee/fs_ee/superset_test.hpp"
#include "random_problems.hpp"

using namespace fsee;

TEST_CASE("the superset test is the same on any threads") {
  Random random(1);
  const Table table = random_table(std::vector(8, 2), 400, random);
  std::vector<Code> y(table.rows());
  for (size_t r = 0; r < y.size(); ++r) y[r] = table.column(2)[r] ^ table.column(5)[r];
  const auto pairs = subsets_of(first_features(8), 2);
  for (const int threads : {1, 4}) {
    const auto verdicts =
        superset_test(table, Partition({y, 2}), pairs, first_features(8), {.threads = threads});
    for (size_t i = 0; i < pairs.size(); ++i) {
      CHECK(verdicts[i].has_value() == (pairs[i] != Subset{2, 5}));
    }
  }
}
