#include "fsee/data/folds.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>

using namespace fsee;

TEST_CASE("folds keep groups whole, spread each stratum, and hold only the rows given") {
  std::vector<Code> strata(120);
  std::vector<Row> groups(120), rows(100);
  for (Row r = 0; r < 120; ++r) groups[r] = r / 2, strata[r] = r < 20;
  std::iota(rows.begin(), rows.end(), 0);
  std::vector<Row> all;
  for (const auto& fold : deal_folds(rows, {5, {strata, 2}, groups}, Random(0))) {
    REQUIRE(fold.size() == 20);
    CHECK(std::ranges::count_if(fold, [&](Row r) { return strata[r] == 1; }) == 4);
    for (size_t i = 0; i < fold.size(); i += 2) CHECK(groups[fold[i]] == groups[fold[i + 1]]);
    all.insert(all.end(), fold.begin(), fold.end());
  }
  std::ranges::sort(all);
  CHECK(all == rows);
}

TEST_CASE("a subsample keeps the strata's shares, or spares the rare stratum") {
  std::vector<Code> strata(1000);
  std::vector<Row> rows(1000);
  for (Row r = 0; r < 1000; ++r) rows[r] = r, strata[r] = r < 50;
  for (const bool equal : {false, true}) {
    const FoldDesign design{5, {strata, 2}, {}, Subsample{200, 0, equal}};
    for (const auto& fold : deal_folds(rows, design, Random(0))) {
      CHECK(fold.size() == 40);
      CHECK(std::ranges::count_if(fold, [&](Row r) { return strata[r] == 1; }) == (equal ? 10 : 2));
    }
  }
}
