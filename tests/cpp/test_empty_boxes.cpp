#include "fsee/logger/empty_boxes.hpp"

#include "decision_logs.hpp"

using namespace fsee;

TEST_CASE("an empty box is found, holds no marked row, and is not seen in chance") {
  constexpr size_t kRows = 3000;
  Random random(1);
  const auto uniform = [&](size_t) { return random.uniform(); };
  const InputValues values{{0, column_of(kRows, uniform)},
                           {2, column_of(kRows, uniform)},
                           {5, column_of(kRows, uniform)}};
  const EmptyBoxes boxes(values, {0, 2, 5});
  Expectations rows{{}, std::vector(kRows, 0.3F), std::vector<bool>(kRows)};
  for (size_t i = 0; i < kRows; ++i) rows.marked.push_back(random.uniform() < 0.3);
  CHECK(!boxes.best(rows, 0.01));

  for (size_t i = 0; i < kRows; ++i) {
    if (std::abs(values.at(0)[i] - 0.5) < 0.15 && values.at(5)[i] > 0.7) rows.marked[i] = false;
  }
  const auto box = boxes.best(rows, 0.01);
  REQUIRE(box);
  REQUIRE(box->inputs == Subset{0, 5});
  CHECK(largest_gap(box->lows, Column{0.35, 0.7}) < 0.06);
  CHECK(box->highs[0] == doctest::Approx(0.65).epsilon(0.04));
  CHECK(box->highs[1] == INFINITY);
  size_t held = 0;
  for (size_t i = 0; i < kRows; ++i) {
    rows.covered[i] = box->lows[0] <= values.at(0)[i] && values.at(0)[i] <= box->highs[0] &&
                      box->lows[1] <= values.at(5)[i];
    held += rows.covered[i] && rows.marked[i];
  }
  CHECK(held == 0);
}
