#include <doctest/doctest.h>

#include "fsee/bits/bitset.hpp"
#include "fsee/tsetlin/context_counts.hpp"
#include "fsee/tsetlin/sliced_cs_ia.hpp"
#include "paths.hpp"
#include "random_problems.hpp"

using namespace fsee;

TEST_CASE("the CS-IA keeps a literal when it raises the outcome's chance by more than the margin") {
  constexpr double kMargin = 0.1;
  const auto pruned = [](double gain) {  // P(Y | R, l) - P(Y | R)
    const CsIa rule(200);
    Random random(1);
    CsIa::State state = 0;
    for (int sample = 0; sample < 20'000; ++sample) {
      const bool literal = random.below(2) == 1;
      const bool outcome = random.uniform() < (literal ? 0.5 + gain : 0.5 - gain);
      state = rule.after(state, literal, outcome, random.uniform() < kMargin);
    }
    return rule.prunes(state);
  };
  CHECK(pruned(0));
  CHECK(pruned(0.07));
  CHECK_FALSE(pruned(0.13));
}

TEST_CASE("the counted CS-IA gives the same verdicts, and doubts a gain that few rows show") {
  const auto pruned = [](float gain, float rows, double errors, double noise = 1) {
    const CountedCsIa rule(200, 0.1, 1, errors, noise);
    CsIa::State state = 0;
    for (int count = 0; count < 2000; ++count)
      state = rule.after(state, rows, rows / 2, rows / 2, rows / 2 * (0.5F + gain));
    return CountedCsIa::prunes(state);
  };
  CHECK(pruned(0, 1000, 0));
  CHECK(pruned(0.07F, 1000, 0));
  CHECK_FALSE(pruned(0.13F, 1000, 0));
  CHECK_FALSE(pruned(0.13F, 10'000, 2));
  CHECK(pruned(0.13F, 100, 2));
  CHECK_FALSE(pruned(0.13F, 100, 2, 0.001));
}

TEST_CASE("the kernel steps each CS-IA as the scalar rule does") {
  constexpr size_t kBlocks = 2;
  constexpr size_t kLiterals = kBlocks * kBlockBits;
  on_every_path([] {
    for (const int size : {2, 6, 256, 258, 4096, 32'766}) {
      Random random(size);
      const CsIa rule(size);
      std::vector<CsIa::State> states(kLiterals);
      SlicedCsIa sliced(kBlocks, size);
      for (size_t l = 0; l < kLiterals; ++l) {
        CHECK(sliced.state(l) == 0);
        // Half start near the top, the middle or the bottom, where the steps have special cases.
        const int near = static_cast<int>(l % 3) * size + static_cast<int>(random.below(9)) - 4;
        states[l] = l % 2 == 0 ? random.below(2 * size) : std::clamp(near, 0, 2 * size - 1);
        sliced.move(l, 0, states[l]);
      }
      std::vector<Block> pruned(kBlocks);
      size_t wrong = 0;
      for (int sample = 0; sample < 40; ++sample) {
        const auto literals = random_blocks(kBlocks, random);
        const auto falls = random_blocks(kBlocks, random);
        const bool outcome = random.below(2) == 1;
        const auto* chance = reinterpret_cast<const std::uint8_t*>(falls.data());
        kernels().observe(sliced.planes_of(0), {literals.data(), chance, outcome, size}, pruned);
        for (size_t l = 0; l < kLiterals; ++l) {
          states[l] =
              rule.after(states[l], bit_at(literals.data(), l), outcome, bit_at(falls.data(), l));
          wrong += sliced.state(l) != states[l];
          wrong += bit_at(pruned.data(), l) != rule.prunes(states[l]);
        }
      }
      CHECK(wrong == 0);
    }
  });
}

TEST_CASE("context counts match a count of each row") {
  constexpr size_t kBits = 37;
  Random random(3);
  std::vector<std::uint8_t> bits(900 * kBits);
  for (auto& bit : bits) bit = random.below(2);
  Samples samples(kBits);
  samples.append(bits);
  on_every_path([&] {
    for (const size_t size : {0, 1, 33, 256, 700}) {
      std::vector<Row> rows(size);
      for (Row& row : rows) row = random.below(samples.size());
      ContextCounts counts(samples, rows);
      for (const std::vector<std::uint32_t>& clause :
           {std::vector<std::uint32_t>{}, {40}, {2, 36, 50}, {5, 5 + kBits}}) {
        Row held = 0;
        std::vector<Row> with(kBits);
        std::vector<Row> without(clause.size());
        for (const Row row : rows) {
          const auto fails = [&](size_t l) { return bits[row * kBits + l % kBits] == l / kBits; };
          const auto failed = std::ranges::count_if(clause, fails);
          held += failed == 0;
          for (size_t f = 0; f < kBits; ++f) with[f] += failed == 0 && bits[row * kBits + f];
          for (size_t i = 0; i < clause.size(); ++i) without[i] += failed == fails(clause[i]);
        }
        counts.count(clause);
        CHECK(counts.held() == held);
        CHECK(std::ranges::equal(counts.with().first(kBits), with));
        CHECK(std::ranges::equal(counts.without(), without));
      }
    }
  });
}
