#include <doctest/doctest.h>

#include <map>

#include "fsee/fs_ee/disputes.hpp"
#include "random_problems.hpp"

using namespace fsee;

namespace {

// Diuk, Li and Leffler's bookkeeping, with a tally for every pair from the start.
struct EveryPair {
  Subset live;
  Row m;
  double apart;
  std::map<std::pair<int, int>, std::pair<Row, float>> tallies;

  void settle(double outcome, const std::vector<double>& forecasts) {
    std::vector<bool> lost(live.size());
    for (size_t i = 0; i < live.size(); ++i) {
      for (size_t j = 0; j < i && !lost[i]; ++j) {
        if (lost[j] || std::abs(forecasts[i] - forecasts[j]) < apart) continue;
        auto& [count, gap] = tallies[{live[i], live[j]}];
        const double a = forecasts[i] - outcome, b = forecasts[j] - outcome;
        gap += static_cast<float>(a * a - b * b);
        if (++count >= m) lost[gap >= 0 ? i : j] = true;
      }
    }
    live = gathered(live, filtered(first_features(live.size()), [&](int i) { return !lost[i]; }));
  }
};

}  // namespace

TEST_CASE("deferred disputes drop the experts that a table of all pairs does, in less room") {
  // In the last case experts are seldom apart, so most outlast the m-th sample and are tallied.
  for (const auto& [experts, m, apart] : {std::tuple<size_t, Row, double>{3, 1, 0.3},
                                          {12, 4, 0.3},
                                          {150, 1, 0.3},
                                          {150, 9, 0.3},
                                          {150, 9, 0.7}}) {
    Random random(m);
    EveryPair naive{first_features(experts), m, apart};
    Disputes disputes(experts, 1, m, apart);
    Subset live = naive.live;
    for (int sample = 0; sample < 2000 && live.size() > 1; ++sample) {
      const auto forecasts = mapped(live, [&](int) { return random.uniform(); });
      const double outcome = random.uniform();
      naive.settle(outcome, forecasts);
      live = gathered(live, disputes.settle({&outcome, 1}, forecasts));
      REQUIRE(live == naive.live);
      if (experts > 100 && apart < 0.5)
        CHECK(disputes.state().counts.size() < experts * experts / 8);
      Disputes reloaded(experts, 1, m, apart);
      reloaded.restore(disputes.state(), live.size());
      disputes = reloaded;
    }
    CHECK(live.size() == 1);
  }
}
