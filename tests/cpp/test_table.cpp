#include <doctest/doctest.h>

#include "fsee/data/table.hpp"
#include "random_problems.hpp"

using namespace fsee;

TEST_CASE("a bad code adds no row") {
  Table table({2, 3});
  CHECK_THROWS_AS(table.append(std::vector<Code>{1, 2, 1, 3}), std::invalid_argument);
  CHECK(table.rows() == 0);
}

TEST_CASE("a table keeps a view of a column's values") {
  Table table({2, 3});
  table.append(std::vector<Code>{1, 2, 0, 1});
  std::vector<double> values{0.5, 7};
  CHECK_THROWS_AS(table.keep_values(1, Strided<double>::of(std::span(values).first(1))),
                  std::invalid_argument);
  table.keep_values(1, Strided<double>::of(values));
  values[1] = 8;
  CHECK(table.values(1).value()[1] == 8);
  CHECK_FALSE(table.values(0).has_value());
  CHECK_THROWS_AS(table.append(std::vector<Code>{0, 0}), std::invalid_argument);
}
