#include "fsee/fs_ee/meteorologists.hpp"

#include "random_problems.hpp"
#include "rate.hpp"

using namespace fsee;

namespace {

// A whole run from no knowledge, so that the disputes are included.
void meteorologist_updates(benchmark::State& state) {
  constexpr size_t kSamples = 2000;
  const size_t features = state.range(0);
  const std::vector arities(features, 2);
  const auto candidates = subsets_of(first_features(features), state.range(1));
  Random random(0);
  const auto rows = random_rows(arities, kSamples, random);
  for (auto _ : state) {
    Meteorologists learner(arities, candidates, 2, 20, 0.1);
    for (size_t i = 0; i < kSamples; ++i) {
      const auto row = std::span(rows).subspan(i * features, features);
      const double parity = row[0] ^ row[1];
      benchmark::DoNotOptimize(learner.update(row, std::array{1 - parity, parity}));
    }
  }
  report_rate(state, "updates", kSamples);
  report_rate(state, "expert_updates", kSamples * candidates.size());
  // An update reads and writes back a cell's count and its two sums.
  report_rate(state, "bits", kSamples * candidates.size() * 8 * (sizeof(Row) + 2 * sizeof(double)));
}
BENCHMARK(meteorologist_updates)
    ->ArgNames({"features", "k"})
    ->Args({10, 2})
    ->Args({100, 2})
    ->Args({20, 3});

}  // namespace
