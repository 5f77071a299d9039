#include "random_problems.hpp"
#include "rate.hpp"

using namespace fsee;

namespace {

constexpr size_t kBatchBits = kBatchFeatures * kWordBits;

void count_tile(benchmark::State& state, Row words) {
  Random random(0);
  const auto batches = random_batches(words, random);
  const std::vector ends{words};
  std::vector<Batch> out(kTileFeatures);
  const auto count = kernels().count_tile;
  for (auto _ : state) count(batches[0].lane.data(), batches.data(), 0xffff, ends, out.data(), 0);
  report_rate(state, "bits", words * kTileFeatures * kBatchBits);
}
BENCHMARK_CAPTURE(count_tile, short_run, 8);

// The yardstick of every rate in bits: one long run over 16 KB, which stays in the first cache. A
// load serves four masks, so that only AND, population count and addition take time.
void bare_and_popcount(benchmark::State& state) { count_tile(state, 256); }
BENCHMARK(bare_and_popcount);

// A third of a page's rows, as for a rarer genotype.
std::vector<Row> some_rows(size_t rows, Random& random) {
  std::vector<Row> some;
  for (Row row = 0; row < rows; ++row) {
    if (random.below(3) == 0) some.push_back(row);
  }
  return some;
}

void count_rows(benchmark::State& state) {
  Random random(0);
  const auto page = random_batches(state.range(0), random);
  const auto rows = some_rows(page.size(), random);
  std::vector<Batch> out(kWordBits);
  const auto count = kernels().count_rows;
  for (auto _ : state) count(page.data(), rows, out.data(), 1);
  report_rate(state, "bits", rows.size() * kBatchBits);
}
BENCHMARK(count_rows)->ArgName("rows")->Arg(1000)->Arg(8000);

void transpose_batches(benchmark::State& state) {
  Random random(0);
  const auto page = random_batches(4000, random);
  const auto rows = some_rows(page.size(), random);
  const size_t words = ceil_div(rows.size(), kWordBits);
  std::vector<Batch> out(words * kWordBits);
  const auto transpose = kernels().transpose_batches;
  for (auto _ : state) transpose(page.data(), rows, 0, kWordBits, out.data(), words);
  report_rate(state, "bits", rows.size() * kBatchBits);
}
BENCHMARK(transpose_batches);

// Pairs of genotypes in two classes, none of which passes.
void screen_pairs(benchmark::State& state) {
  const auto filled = [](size_t count, Row rows) {
    Batch batch;
    batch.lane.fill(rows);
    return std::vector(count, batch);
  };
  const auto margins = filled(4, 300), both = filled(8 * kTileFeatures, 100);
  const std::vector<ClassInCell> classes{{0, 900, 0.5, 2}, {1, 900, 0.5, 2}};
  const std::vector<Row> ends{2};
  const PairCounts counts{
      2, 2, margins.data(),    0,       margins.data(), both.data(),
      2, 2, 2 * kTileFeatures, classes, ends,           static_cast<Bound>(state.range(0))};
  PairGains needed;
  needed.fill(20);
  const auto screen = kernels().screen_pairs;
  for (auto _ : state) benchmark::DoNotOptimize(screen(counts, needed, ~PairSet{0}));
  report_rate(state, "pairs", needed.size());
}
BENCHMARK(screen_pairs)->ArgName("bound")->DenseRange(0, 2);

}  // namespace
