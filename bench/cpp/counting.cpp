#include "fsee/count/partition.hpp"
#include "random_problems.hpp"
#include "rate.hpp"

using namespace fsee;

namespace {

constexpr size_t kRows = 100'000;

void and_popcount(benchmark::State& state, Row blocks) {
  Random random(0);
  const auto words = random_blocks(blocks, random);
  const std::vector<Word> mask(blocks, 0x5a5a5a5a);
  std::array<Row, kLanes> counts{};
  const auto count = kernels().count;
  for (auto _ : state) count(words.data(), mask, counts.data());
  report_rate(state, "bits", blocks * kBlockBits);
}
BENCHMARK_CAPTURE(and_popcount, short_run, 16);
BENCHMARK_CAPTURE(and_popcount, long_run, 512);

void count_table(benchmark::State& state) {
  Random random(0);
  const Table table = random_table(std::vector<int>(3, state.range(0)), kRows, random);
  for (auto _ : state) benchmark::DoNotOptimize(contingency(table, {0, 1, 2}, 1e9));
  report_rate(state, "rows", kRows);
}
BENCHMARK(count_table)->ArgName("arity")->Arg(2)->Arg(20);

void refine_partition(benchmark::State& state) {
  Random random(0);
  const Table table = random_table({2, 4, static_cast<int>(state.range(0))}, kRows, random);
  const Partition coarse = Partition(table.outcome(0)).refined(table, {1});
  Partition fine;
  for (auto _ : state) coarse.refine(table.outcome(2), fine);
  report_rate(state, "rows", kRows);
}
BENCHMARK(refine_partition)->ArgName("arity")->Arg(2)->Arg(20);

}  // namespace
