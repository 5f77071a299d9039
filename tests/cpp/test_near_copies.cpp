#include "fsee/boundary/near_copies.hpp"

#include "sum_problems.hpp"

using namespace fsee;

TEST_CASE("near-copies of a number follow its ranks either way, closest first") {
  Random random(1);
  Columns x = normal_columns(5, 500, random);
  for (size_t r = 0; r < 500; ++r) {
    x[2][r] = x[0][r] + 0.3 * x[2][r];
    x[3][r] = std::exp(-3 * x[0][r] + 0.1 * x[3][r]);
    x[4][r] = x[0][r] + 0.6 * x[4][r];
  }
  const Frame frame(x);
  CHECK(near_copies(frame.table, frame.variables, {0, 1}, {2, 3, 4}) ==
        std::map<int, Subset>{{0, {3, 2}}});
}

TEST_CASE("near-copies of a label share most of the entropy of both") {
  Random random(2);
  const Column own = random_labels(4, 500, random);
  const auto blurred = [&](size_t period) {
    return column_of(500, [&](size_t r) { return r % period == 0 ? random.below(4) : 3 - own[r]; });
  };
  const Column finer = column_of(500, [&](size_t r) { return 4 * own[r] + r % 4; });
  const Column coarser = column_of(500, [&](size_t r) { return own[r] > 1; });
  const Frame frame({own, blurred(50), blurred(4), finer, coarser});
  CHECK(near_copies(frame.table, frame.variables, {0}, {1, 2, 3, 4}) ==
        std::map<int, Subset>{{0, {1}}});
}

TEST_CASE("labels that never repeat are not copies of each other") {
  const Frame frame({column_of(100, [](size_t r) { return r; }),
                     column_of(100, [](size_t r) { return r * 37 % 100; })});
  CHECK(near_copies(frame.table, frame.variables, {0}, {1}).empty());
}
