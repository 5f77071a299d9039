#include <doctest/doctest.h>

#include <cmath>

#include "fsee/data/edges.hpp"
#include "random_problems.hpp"

using namespace fsee;

namespace {

template <class T>
std::vector<Code> codes_of(const std::vector<T>& values, const std::vector<T>& edges, bool right) {
  std::vector<Code> codes(values.size());
  Edges<T>(edges, right).code(Strided<T>::of(values), codes);
  return codes;
}

using Tallies = std::vector<std::int64_t>;

}  // namespace

TEST_CASE("a value's code is the number of edges that it passes") {
  std::vector<double> edges;
  for (int count = 0; count < 10; edges.push_back(count++)) {
    for (double value = -1; value < 11; value += 0.5) {
      CHECK(codes_of<double>({value}, edges, true)[0] ==
            std::ranges::count_if(edges, [&](double edge) { return edge < value; }));
      CHECK(codes_of<double>({value}, edges, false)[0] ==
            std::ranges::count_if(edges, [&](double edge) { return edge <= value; }));
    }
  }
  CHECK(codes_of<double>({NAN, INFINITY, -INFINITY}, {0, 1}, true) == std::vector<Code>{3, 2, 0});
}

TEST_CASE("integers that doubles cannot tell apart are binned exactly") {
  constexpr auto kBig = ~std::uint64_t{0} - 1;
  CHECK(codes_of<std::uint64_t>({kBig, kBig + 1}, {kBig}, true) == std::vector<Code>{0, 1});
}

TEST_CASE("bad edges and counts are refused") {
  CHECK_THROWS_AS(Edges<double>({1, 0}, true), std::invalid_argument);
  CHECK_THROWS_AS(Edges<double>({NAN}, true), std::invalid_argument);
  CHECK_THROWS_AS(quantile_cuts(Tallies{3, 0}, 2), std::invalid_argument);
  CHECK_THROWS_AS(quantile_cuts(Tallies{3, 1}, 0), std::invalid_argument);
}

TEST_CASE("quantile cuts make even bins, and give a heavy value its own") {
  CHECK(quantile_cuts(Tallies(8, 1), 4) == std::vector<Cut>{{1, 1}, {3, 3}, {5, 5}});
  CHECK(quantile_cuts(Tallies(100, 1), 2) == std::vector<Cut>{{47, 51}});  // 2.5 rows of slack
  CHECK(quantile_cuts(Tallies{1, 1, 1, 1, 50, 1, 1}, 4) ==
        std::vector<Cut>{{3, 3}, {4, 4}, {1, 1}});
  CHECK(quantile_cuts(Tallies{}, 4).empty());
}

TEST_CASE("levels are the values while those are few, and quantiles after") {
  const std::vector<double> values{5, -1, 5, 2, 9, 7, 8};
  CHECK(levels_of(values, 6).distinct);
  CHECK(levels_of(values, 6).codes == std::vector<Code>{2, 0, 2, 1, 5, 3, 4});
  CHECK_FALSE(levels_of(values, 2).distinct);
  CHECK(levels_of(values, 2).codes == std::vector<Code>{0, 0, 0, 0, 1, 1, 1});
  CHECK(levels_of({}, 2).count == 1);
}
