#include <set>

#include "fsee/fitted_q/nearest.hpp"

#include "sum_problems.hpp"

using namespace fsee;

TEST_CASE("the nearest point outside a group is the one that brute force finds") {
  Random random(1);
  for (const size_t dimensions : {size_t{1}, size_t{3}, kMostDimensions}) {
    for (const Row count : {2, 13, 200}) {
      // On a grid, so that there are ties and distances are exact.
      const auto drawn = [&] {
        Place place{};
        for (size_t d = 0; d < dimensions; ++d) place[d] = random.below(d == 1 ? 40 : 12) / 4.0F;
        return place;
      };
      std::vector<NearestPoints::Point> points;
      for (Row i = 0; i < count; ++i) points.push_back({drawn(), i, i % 3});
      const NearestPoints tree(points);
      for (Row query = 0; query < 40; ++query) {
        const Place place = drawn();
        const Row but = query % 4 == 3 ? NearestPoints::kNoGroup : query % 4;
        const Column distances = column_of(count, [&](size_t i) {
          double total = points[i].group == but ? INFINITY : 0;
          for (size_t d = 0; d < dimensions; ++d)
            total += std::pow(points[i].place[d] - place[d], 2);
          return total;
        });
        const NearestPoints::Found found = tree.nearest(place, but);
        REQUIRE(found.squared_distance == std::ranges::min(distances));
        REQUIRE(found.squared_distance == distances[found.number]);
      }
    }
  }
}

TEST_CASE("with no point to find, the distance is infinite") {
  using Points = std::vector<NearestPoints::Point>;
  CHECK(std::isinf(NearestPoints(Points()).nearest({}).squared_distance));
  CHECK(std::isinf(NearestPoints(Points(30, {{}, 0, 5})).nearest({}, 5).squared_distance));
}

TEST_CASE("a random near point varies within its reach, and is the nearest past it") {
  std::vector<NearestPoints::Point> points;
  for (Row i = 0; i < 100; ++i) points.push_back({{static_cast<float>(i)}, i, i});
  const NearestPoints tree(points);
  Random random(0);
  std::set<Row> found;
  for (int trial = 0; trial < 200; ++trial) {
    found.insert(tree.one_near({50.1F}, 2.5, random.bits()).number);
    REQUIRE(tree.one_near({50.1F}, 0.5, random.bits()).number == 50);
  }
  CHECK(found == std::set<Row>{48, 49, 50, 51, 52});
}
