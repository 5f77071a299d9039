#include "fsee/fs_ee/superset_test.hpp"

#include "random_problems.hpp"
#include "rate.hpp"

using namespace fsee;

namespace {

// The hardest case: the outcome is noise, so every pair stands and every set of four is counted.
void superset_test_on_noise(benchmark::State& state, Row literal_rows) {
  constexpr size_t kRows = 5000;
  const Subset all = first_features(100);
  Random random(0);
  const Table table = random_table(std::vector(all.size(), 2), kRows, random);
  const auto y = random_rows({2}, kRows, random);
  const auto pairs = subsets_of(all, 2);
  const SupersetSettings settings{.literal_rows = literal_rows, .epsilon = 0.2};
  for (auto _ : state)
    benchmark::DoNotOptimize(superset_test(table, Partition({y, 2}), pairs, all, settings));
  report_rate(state, "bits", choose(all.size(), 4) * kRows);
}
BENCHMARK_CAPTURE(superset_test_on_noise, calibrated, 0);
BENCHMARK_CAPTURE(superset_test_on_noise, literal, 100);

}  // namespace
