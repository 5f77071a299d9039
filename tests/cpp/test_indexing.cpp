#include <doctest/doctest.h>

#include "fsee/base/indexing.hpp"

using namespace fsee;

TEST_CASE("a projection maps each cell to the cell of its values") {
  const std::vector arities{2, 3, 1, 5, 17, 40};
  for (const Subset& axes : {Subset{3, 0, 1}, {0, 1, 2, 3, 4, 5}, {5, 1, 4, 0, 3}}) {
    for (const Subset& scope : {Subset{}, {1}, {3, 0}, {0, 1, 3}, axes}) {
      std::vector<size_t> expected, found;
      std::vector<Code> state(arities.size());
      for (size_t cell = 0; cell < static_cast<size_t>(cell_count(axes, arities)); ++cell) {
        write_cell(cell, axes, arities, state);
        expected.insert(expected.end(), {cell, cell_of(scope, arities, state)});
      }
      const auto note = [&](size_t from, size_t to) { found.insert(found.end(), {from, to}); };
      const Projection projection(axes, scope, arities);
      projection.for_each(note);
      CHECK(found == expected);

      found.clear();
      Projection(axes, axes, arities).for_each(projection, [&](size_t, size_t same, size_t to) {
        note(same, to);
      });
      CHECK(found == expected);
    }
  }
}

TEST_CASE("the last axis runs fastest") {
  CHECK(cell_of({2, 0}, std::vector{2, 3, 4}, std::vector{1, 2, 3}) == 7);
}

TEST_CASE("subsets are listed in order, and sized without listing") {
  CHECK(subsets_of({1, 4, 6}, 2) == std::vector<Subset>{{1, 4}, {1, 6}, {4, 6}});
  const std::vector arities{2, 3, 1, 5, 17};
  for (size_t size = 0; size <= 6; ++size) {
    const auto subsets = subsets_of(first_features(5), size);
    double cells = 0;
    for (const Subset& subset : subsets) cells += cell_count(subset, arities);
    CHECK(choose(5, size) == subsets.size());
    CHECK(total_cells(first_features(5), size, arities) == cells);
  }
}
