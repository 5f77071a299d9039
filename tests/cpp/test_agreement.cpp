#include "fsee/boundary/agreement.hpp"

#include "fsee/boundary/constants.hpp"
#include "sum_problems.hpp"

using namespace fsee;

TEST_CASE("a column that all but fixes a class is a leak, and a good predictor or an id is not") {
  const auto leaks = [](size_t rows) {
    Random random(1);
    const Column y = random_labels(2, rows, random);
    const Frame frame({column_of(rows, [&](size_t r) { return r == 0 ? 0 : 1 - y[r]; }),
                       column_of(rows, [&](size_t r) { return r % 10 == 0 ? 1 - y[r] : y[r]; }),
                       column_of(rows, [&](size_t r) { return y[r] + random.uniform(); }),
                       column_of(rows, [&](size_t r) { return y[r] > 0 ? NAN : normal(random); }),
                       column_of(rows, [](size_t r) { return r; })},
                      y);
    return likely_leaks(frame.table, frame.target, frame.all());
  };
  CHECK(leaks(400) == Subset{0, 2, 3});
  CHECK(leaks(boundary::kFewestLeakRows - 1).empty());
}

TEST_CASE("a column that a number is any smooth function of is a leak") {
  Random random(2);
  Columns x = normal_columns(3, 400, random);
  const Column y = column_of(400, [&](size_t r) { return x[0][r] * x[0][r]; });
  for (size_t r = 0; r < 400; ++r) x[1][r] = y[r] + x[1][r] / 5;
  const Frame frame(x, y);
  CHECK(likely_leaks(frame.table, frame.target, frame.all()) == Subset{0});
}

TEST_CASE("a real column copies the target if it puts the rows in its order, or in the reverse") {
  Random random(3);
  const Column y = normal_columns(1, 300, random)[0];
  const Frame frame({mapped(y, [](double value) { return std::exp(value); }),
                     mapped(y, [&](double value) { return value + normal(random) / 50; }),
                     mapped(y, std::negate())},
                    y);
  CHECK(target_copies(frame.table, frame.target, frame.all()) == Subset{0, 2});
}
