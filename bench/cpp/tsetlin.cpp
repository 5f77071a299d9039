#include "fsee/bits/bitset.hpp"
#include "fsee/tsetlin/machine.hpp"
#include "random_problems.hpp"
#include "rate.hpp"

using namespace fsee;

namespace {

constexpr size_t kFeatures = 768;
constexpr size_t kLiteralBlocks = 2 * kFeatures / kBlockBits;
constexpr size_t kRows = 4096;

// The class is two bits of the sample, or their opposite one time in ten.
struct Task {
  Samples samples{kFeatures};
  std::vector<Code> labels;

  Task() {
    Random random(0);
    std::vector<std::uint8_t> row(kFeatures);
    for (size_t i = 0; i < kRows; ++i) {
      for (auto& bit : row) bit = static_cast<std::uint8_t>(random.below(2));
      samples.append(row);
      labels.push_back(static_cast<Code>((row[0] & row[1]) ^ int{random.below(10) == 0}));
    }
  }
};

// As in training: one sample against 256 clauses at a time.
void evaluate_one_sample(benchmark::State& state) {
  Random random(0);
  const Task task;
  const auto includers = random_blocks(2 * kFeatures, random);
  const auto falsify = kernels().falsify;
  Block once;
  Block twice;
  size_t row = 0;
  for (auto _ : state) falsify(includers.data(), task.samples.row(row++ % kRows), once, twice);
  report_rate(state, "clauses", kBlockBits);
  report_rate(state, "bits", kBlockBits * kFeatures);
}
BENCHMARK(evaluate_one_sample);

// As in prediction: one clause against 256 samples at a time, with the votes.
void evaluate_batch(benchmark::State& state) {
  constexpr size_t kClauses = 2000;
  Random random(0);
  const Task task;
  WeightedClauses weighted{{}, std::vector<Code>(kClauses), std::vector<std::int32_t>(kClauses, 1)};
  auto& [literals, ends] = weighted.clauses;
  for (size_t c = 0; c < kClauses; ++c) {
    for (int n = 0; n < state.range(0); ++n) literals.push_back(random.below(2 * kFeatures));
    ends.push_back(literals.size());
  }
  std::vector<std::int64_t> sums(kRows);
  for (auto _ : state) class_sums(weighted, task.samples, 1, 1, sums);
  report_rate(state, "clauses", kClauses * kRows);
  report_rate(state, "bits", literals.size() * kRows);
}
BENCHMARK(evaluate_batch)->ArgName("literals")->Arg(5)->Arg(40);

void feedback(benchmark::State& state, bool literals_rise, bool literals_fall) {
  Random random(0);
  auto automata = random_blocks(kLiteralBlocks * kStateBits, random);
  const std::vector<Block> none(kLiteralBlocks);
  const auto rise = literals_rise ? random_blocks(kLiteralBlocks, random) : none;
  const auto may_fall = literals_fall ? random_blocks(kLiteralBlocks, random) : none;
  std::vector<Block> crossed(kLiteralBlocks);
  const ChancePool forgetting(0.1, kFeatures, random);
  const auto nudge = kernels().nudge;
  for (auto _ : state) {
    nudge(automata.data(), {rise.data(), may_fall.data(), forgetting.draw(random), none.data()},
          crossed);
  }
  report_rate(state, "automata", 2 * kFeatures);
  report_rate(state, "bits", 2 * kFeatures * kStateBits);
}
BENCHMARK_CAPTURE(feedback, type_ia, true, true);
BENCHMARK_CAPTURE(feedback, type_ib, false, true);
BENCHMARK_CAPTURE(feedback, type_ii, true, false);

// The sampled CS-IAs of one clause.
void sampled_cs_ia(benchmark::State& state) {
  Random random(0);
  const auto states = static_cast<int>(state.range(0));
  SlicedCsIa automata(kLiteralBlocks, states);
  const auto literals = random_blocks(kLiteralBlocks, random);
  std::vector<Block> pruned(kLiteralBlocks);
  const ChancePool falls(0.02, kFeatures, random);
  const auto observe = kernels().observe;
  bool outcome = false;
  for (auto _ : state) {
    observe(automata.planes_of(0), {literals.data(), falls.draw(random), outcome ^= true, states},
            pruned);
  }
  report_rate(state, "automata", 2 * kFeatures);
  report_rate(state, "bits", 2 * kFeatures * (depth_bits(states) + 1));
}
BENCHMARK(sampled_cs_ia)->ArgName("states")->Arg(256)->Arg(4096);

// One verdict on every literal of 200 clauses of three literals.
void counted_cs_ia(benchmark::State& state) {
  constexpr size_t kClauses = 200;
  Random random(0);
  const Task task;
  Bank bank(
      {.features = kFeatures, .clauses = kClauses, .prune_margin = 0.02, .prune_states = 200});
  for (size_t clause = 0; clause < kClauses; ++clause) {
    for (int n = 0; n < 3; ++n) bank.include(clause, std::array{random.below(2 * kFeatures)});
  }
  std::array<std::vector<Row>, 2> by_label;
  for (Row row = 0; row < kRows; ++row) by_label[task.labels[row]].push_back(row);
  for (auto _ : state) bank.judge_counts(task.samples, by_label[1], by_label[0], kRows, kRows);
  report_rate(state, "bits", kClauses * kFeatures * kRows);
}
BENCHMARK(counted_cs_ia);

// The first three epochs, so that every iteration does the same work.
void train(benchmark::State& state) {
  constexpr size_t kEpochs = 3;
  const Task task;
  const TsetlinSettings settings{.features = kFeatures,
                                 .clauses = 200,
                                 .threshold = 400,
                                 .specificity = 10,
                                 .prune_margin = state.range(0) != 0 ? 0.02 : 0,
                                 .prune_states = 200};
  for (auto _ : state) {
    Machine machine(settings, 2, 0, 1e9);
    for (size_t epoch = 0; epoch < kEpochs; ++epoch) {
      machine.train_epoch(task.samples, task.labels, {});
    }
  }
  report_rate(state, "samples", kEpochs * kRows);
}
BENCHMARK(train)->ArgName("prune")->Arg(0)->Arg(1);

}  // namespace
