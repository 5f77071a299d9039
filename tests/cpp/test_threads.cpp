// Every threaded kernel, so that the thread sanitizer sees each at work.
#include "fsee/fs_ee/superset_test.hpp"
#include "fsee/tsetlin/machine.hpp"
#include "paths.hpp"
#include "random_problems.hpp"

using namespace fsee;

TEST_CASE("the superset test is the same on any threads") {
  Random random(1);
  const Table table = random_table(std::vector(8, 2), 400, random);
  std::vector<Code> y(table.rows());
  for (size_t r = 0; r < y.size(); ++r) y[r] = table.column(2)[r] ^ table.column(5)[r];
  const auto pairs = subsets_of(first_features(8), 2);
  for (const int threads : {1, 4}) {
    const auto verdicts =
        superset_test(table, Partition({y, 2}), pairs, first_features(8), {.threads = threads});
    for (size_t i = 0; i < pairs.size(); ++i) {
      CHECK(verdicts[i].has_value() == (pairs[i] != Subset{2, 5}));
    }
  }
}

TEST_CASE("a Tsetlin machine learns and votes the same on any threads and path") {
  constexpr size_t kBits = 40;
  constexpr size_t kRows = 700;
  Random random(2);
  std::vector<std::uint8_t> bits(kRows * kBits);
  for (auto& bit : bits) bit = random.below(2);
  std::vector<Code> y(kRows);
  for (size_t r = 0; r < kRows; ++r) y[r] = bits[r * kBits + 3] + bits[r * kBits + 35];
  Samples samples(kBits);
  samples.append(bits);

  std::vector<std::int64_t> first;
  on_every_path([&] {
    for (const int threads : {1, 3}) {
      Machine machine({kBits, 20, 10, 4, 0, 0.05, 20}, 3, 7, 1e9);
      for (int epoch = 0; epoch < 3; ++epoch) machine.train_epoch(samples, y, threads);
      std::vector<std::int64_t> sums(kRows * 3);
      class_sums(machine.weighted_clauses(), samples, 3, threads, sums);
      size_t right = 0;
      for (size_t r = 0; r < kRows; ++r) {
        right += std::max_element(&sums[3 * r], &sums[3 * r] + 3) == &sums[3 * r + y[r]];
      }
      CHECK(right > kRows * 9 / 10);
      if (first.empty()) first = sums;
      CHECK(sums == first);
    }
  });
}
