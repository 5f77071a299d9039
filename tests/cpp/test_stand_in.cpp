#include "fsee/offline/stand_in.hpp"

#include "decision_logs.hpp"

using namespace fsee;

TEST_CASE("a column stands in for a shape only if the present already fixes what it adds") {
  for (const bool is_shape : {false, true}) {
    CAPTURE(is_shape);
    DecisionLog log;
    Random random(1);
    for (int step = 0; step < 300; ++step) {
      const double x = normal(random);
      const double other = std::sin(6 * (is_shape ? x : normal(random)));
      log.add(true, {x, other}, 0, x + other + 0.1 * normal(random), {});
    }
    const Observations seen = log.observations();
    const Frame frame({seen.read(0).values, seen.read(1).values}, seen.trajectories().rewards);
    const Response response = frame.response();
    const Regression with = frame.fit(response, frame.lines({0, 1}));
    const Regression plain = frame.fit(response, frame.lines({0}));
    CHECK(stands_in(seen, {0}, with, plain) == is_shape);
    CHECK(stands_in(seen, {0}, plain, plain));  // it adds nothing
  }
}
