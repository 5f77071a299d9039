#include "fsee/data/ranks.hpp"
#include "sum_problems.hpp"

using namespace fsee;

TEST_CASE("mid-ranks match a count, whichever bits tell the values apart") {
  Random random(1);
  Column values{0.0, -0.0, INFINITY, -INFINITY, 5e-324, -5e-324, 1e308, -1e308};
  for (int i = 0; i < 60; ++i) {
    values.push_back(normal(random));
    values.push_back(random.below(5));
    values.push_back(1 + 1e-15 * random.below(20));
    values.push_back(-1 - 1e-15 * random.below(20));
  }
  const Column expected = column_of(values.size(), [&](size_t r) {
    double below = 0;
    for (const double other : values) below += other == values[r] ? 0.5 : other < values[r];
    return below / std::ssize(values);
  });
  CHECK(mid_ranks(values) == expected);
}

TEST_CASE("a ranking has a run for each value, and leaves out NaN") {
  const Column values{3, NAN, -1, 3, 0.5};
  const Ranking ranking(values);
  CHECK(ranking.rows == std::vector<Row>{2, 4, 0, 3});
  REQUIRE(ranking.ends == std::vector<Row>{1, 2, 4});
  CHECK(std::ranges::equal(ranking.run(0), std::array{2U}));
  CHECK(std::ranges::equal(ranking.run(2), std::array{0U, 3U}));
  CHECK(std::isnan(mid_ranks(values)[1]));
  CHECK(mid_ranks(values)[0] == 0.75);
  CHECK(Ranking(Column{NAN}).runs() == 0);
  CHECK(mid_ranks({}).empty());
}
