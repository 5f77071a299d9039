#include "fsee/terms/correlation.hpp"

#include "fsee/data/ranks.hpp"
#include "sum_problems.hpp"

using namespace fsee;

TEST_CASE("rank correlations are Spearman's, on the rows asked for and past one batch") {
  Random random(1);
  Columns x = normal_columns(135, 400, random);
  for (size_t r = 0; r < 400; ++r) x[133][r] = std::exp(x[133][r] - 2 * x[5][r]);
  x[134] = column_of(400, [&](size_t r) { return x[5][r] > 0.5; });
  const Frame frame(x);
  const Subset some{5, 133};
  for (const auto& rows : {frame.rows(), rows_up_to(400, 259)}) {
    const Matrix found = rank_correlations(frame.variables, frame.all(), some, rows);
    const auto ranks = [&](int feature) {
      const Column all = mid_ranks(x[feature]);
      return column_of(rows.size(), [&](size_t i) { return all[rows[i]]; });
    };
    for (const int other : {0, 5, 127, 128, 133, 134}) {
      for (size_t k = 0; k < some.size(); ++k)
        CHECK(found[other][k] == about(naive_correlation(ranks(other), ranks(some[k]))));
    }
  }
}

TEST_CASE("labels and constants have no rank correlation") {
  const Frame frame({{0.5, 1.5, 2.5, 3.5}, {0, 0, 1, 2}, {0.5, 0.5, 0.5, 9}, {1, 1, 1, 1}});
  const Matrix found = rank_correlations(frame.variables, frame.all(), {0}, rows_up_to(3));
  CHECK(found[0][0] == about(1));
  for (const size_t other : {1, 2, 3}) CHECK(found[other][0] == 0);
  CHECK(rank_correlations(frame.variables, {0}, {}, frame.rows()).columns() == 0);
}
