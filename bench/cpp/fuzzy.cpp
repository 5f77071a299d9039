#include "fsee/base/aligned.hpp"
#include "random_problems.hpp"
#include "rate.hpp"

using namespace fsee;

namespace {

constexpr size_t kPixels = 800;

// A sample with a fifth of its bits set, as in MNIST.
void fuzzy_failures(benchmark::State& state) {
  Random random(0);
  std::vector<Word> sample(kPixels / kWordBits);
  for (size_t f = 0; f < kPixels; ++f)
    sample[f / kWordBits] |= Word{random.below(5) == 0} << f % kWordBits;
  Aligned<std::uint8_t> base(kClauseChunk), changes(kPixels * kClauseChunk), out(kClauseChunk);
  std::vector<Row> scratch(kPixels + kWordBits);
  const auto add = kernels().add_failures;
  for (auto _ : state)
    add({base.data(), changes.data(), kClauseChunk}, sample, scratch.data(), out.data());
  report_rate(state, "bits", kClauseChunk * kPixels);
}
BENCHMARK(fuzzy_failures);

void fuzzy_feedback(benchmark::State& state) {
  Aligned<std::int8_t> automata(2 * kPixels, -1), marks(2 * kPixels), others(2 * kPixels, -1);
  std::vector<Row> crossed(automata.size());
  const auto step = kernels().step_automata;
  for (auto _ : state) step(automata, {marks.data(), others.data(), 2, -3, -4}, crossed.data());
  report_rate(state, "bits", automata.size() * kStateBits);
}
BENCHMARK(fuzzy_feedback);

}  // namespace
