#include "fsee/count/sweep.hpp"

#include <cmath>

#include "random_problems.hpp"
#include "rate.hpp"

using namespace fsee;

namespace {

void sweep_subsets(benchmark::State& state) {
  constexpr size_t kRows = 16'384;
  const size_t features = state.range(0);
  const SweepSettings settings{.order = static_cast<int>(state.range(2)),
                               .top = 10,
                               .threads = static_cast<int>(state.range(3))};
  Random random(0);
  const Table table = random_table(std::vector<int>(features, state.range(1)), kRows, random);
  const auto outcome = random_rows({2}, kRows, random);
  const Partition rows({outcome, 2});
  for (auto _ : state) {
    benchmark::DoNotOptimize(sweep(table, rows, first_features(features), settings));
  }
  const double work = choose(features, settings.order) * kRows;
  report_rate(state, "subset_rows", work);
  // A plain sweep would make a pass for each cell in which no feature has its last value.
  if (state.range(1) <= 3 && settings.threads == 1) {
    report_rate(state, "bits", work * std::pow(state.range(1) - 1, settings.order));
  }
}
BENCHMARK(sweep_subsets)
    ->ArgNames({"features", "arity", "order", "threads"})
    ->Args({1000, 2, 2, 1})
    ->Args({64, 2, 4, 1})
    ->Args({64, 2, 4, 2})
    ->Args({40, 3, 4, 1})
    ->Args({40, 20, 2, 1})
    ->UseRealTime();

}  // namespace
