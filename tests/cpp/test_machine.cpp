#include "fsee/tsetlin/machine.hpp"
#include "paths.hpp"
#include "random_problems.hpp"

using namespace fsee;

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

  Judge judge = Judge::kCounted;
  SUBCASE("counted") {}
  SUBCASE("sampled") { judge = Judge::kSampled; }
  std::vector<std::int64_t> first;
  on_every_path([&] {
    for (const int threads : {1, 3}) {
      Machine machine({kBits, 20, 10, 4, 0, 0.05, 20, judge}, 3, 7, 1e9);
      for (int epoch = 0; epoch < 3; ++epoch) machine.train_epoch(samples, y, {.threads = threads});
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

TEST_CASE("a clause's shares count the samples on which it holds") {
  Random random(4);
  Samples samples(2);
  std::vector<Code> y;
  double first_alone = 0;
  double of_class = 0;
  for (int r = 0; r < 300; ++r) {
    const std::array bits{static_cast<std::uint8_t>(random.below(2)),
                          static_cast<std::uint8_t>(random.below(2))};
    samples.append(bits);
    y.push_back(random.below(3));
    first_alone += bits[0] > bits[1];
    of_class += bits[0] > bits[1] && y.back() == 1;
  }
  // x0 and not x1; x0 and not x0; not x1, which also holds on the padding of the last slice.
  const WeightedClauses clauses{{{0, 3, 0, 2, 3}, {2, 4, 5}}, {1, 1, 2}, {1, 1, 1}};
  const auto shares = clause_shares(clauses, samples, {y, 3});
  CHECK(shares[0] == first_alone / 300);
  CHECK(shares[1] == of_class / first_alone);
  CHECK(shares[2] + shares[3] == 0);
  CHECK(shares[4] == doctest::Approx(0.5).epsilon(0.06));
}
