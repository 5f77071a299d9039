#include <algorithm>
#include <cstring>

#include "fsee/bits/bitset.hpp"
#include "paths.hpp"
#include "random_problems.hpp"

using namespace fsee;

namespace {

bool same(const std::vector<Block>& a, const std::vector<Block>& b) {
  return std::ranges::equal(a, b, {}, &Block::lane, &Block::lane);
}

std::vector<Block> sliced(const std::vector<int>& states) {
  std::vector<Block> planes(states.size() / kBlockBits * kStateBits);
  for (size_t l = 0; l < states.size(); ++l) {
    for (size_t bit = 0; bit < kStateBits; ++bit) {
      if (states[l] >> bit & 1)
        flip_bit(&planes[l / kBlockBits * kStateBits + bit], l % kBlockBits);
    }
  }
  return planes;
}

}  // namespace

TEST_CASE("conjoin gives the AND of each clause's literals") {
  Random random(3);
  const auto bits = random_blocks(40, random);
  std::vector<std::uint32_t> literals, ends;
  std::vector<Block> expected;
  for (const int length : {0, 1, 2, 3, 4, 5, 0, 9, 30}) {
    expected.emplace_back().lane.fill(~Word{0});
    for (int i = 0; i < length; ++i) {
      literals.push_back(random.below(bits.size()));
      for (size_t j = 0; j < kLanes; ++j) expected.back().lane[j] &= bits[literals.back()].lane[j];
    }
    ends.push_back(literals.size());
  }
  on_every_path([&] {
    std::vector<Block> out(ends.size());
    kernels().conjoin(bits.data(), literals.data(), ends, out.data());
    CHECK(words_of(out) == words_of(expected));
  });
}

TEST_CASE("vote adds each clause's weight to the samples on which it holds") {
  Random random(1);
  for (const size_t clauses : {0, 1, 7, 100}) {
    const auto holds = random_blocks(clauses, random);
    const auto before = random_blocks(kWordBits, random);
    std::vector<std::int32_t> weights(clauses);
    for (auto& weight : weights) weight = static_cast<int>(random.below(2'000'000)) - 1'000'000;
    auto expected = before;
    for (size_t c = 0; c < clauses; ++c) {
      for (size_t i = 0; i < kBlockBits; ++i) {
        if (bit_at(&holds[c], i)) expected[i % kWordBits].lane[i / kWordBits] += weights[c];
      }
    }
    on_every_path([&] {
      auto sums = before;
      kernels().vote(holds.data(), weights, sums.data());
      CHECK(same(sums, expected));
    });
  }
}

TEST_CASE("rows are spread to, and gathered from, the samples on which each clause holds") {
  constexpr size_t kClauses = 9;
  Random random(4);
  auto holds = random_blocks(kClauses, random);
  holds[0] = {};
  holds[1].lane.fill(~Word{0});
  for (const size_t width : {8, 16, 24}) {
    // Whole numbers, whose sums are exact in any order.
    const auto numbers = [&](size_t rows) {
      std::vector<float> values(rows * width);
      for (float& value : values) value = static_cast<float>(random.below(200)) - 100;
      return values;
    };
    const auto weights = numbers(kClauses), rows = numbers(kBlockBits);
    auto spread = rows;
    std::vector<float> gathered(weights.size());
    for (size_t c = 0; c < kClauses; ++c) {
      for (size_t at = 0; at < rows.size(); ++at) {
        if (!bit_at(&holds[c], at / width)) continue;
        spread[at] += weights[c * width + at % width];
        gathered[c * width + at % width] += rows[at];
      }
    }
    on_every_path([&] {
      auto sums = rows, totals = weights;
      kernels().spread_rows(holds, weights.data(), width, sums.data());
      kernels().gather_rows(holds, rows.data(), width, totals.data());
      CHECK(sums == spread);
      CHECK(totals == gathered);
    });
  }
}

TEST_CASE("falsify marks the clauses with one, and with two, false literals") {
  Random random(2);
  for (const size_t words : {1, 2, 9}) {
    const size_t features = words * kWordBits;
    std::vector<Block> includers(2 * features);
    for (size_t c = 0; c < kBlockBits; ++c) {
      for (size_t n = 0; n < c % 7; ++n) flip_bit(&includers[random.below(2 * features)], c);
    }
    for (int trial = 0; trial < 10; ++trial) {
      std::vector<Word> sample(words);
      for (Word& word : sample) word = static_cast<Word>(random.bits());
      std::vector<Block> expected(2);
      for (size_t c = 0; c < kBlockBits; ++c) {
        int false_literals = 0;
        for (size_t f = 0; f < features; ++f) {
          const Word value = sample[f / kWordBits] >> f % kWordBits & 1;
          false_literals += static_cast<int>(bit_at(&includers[2 * f + value], c));
        }
        for (int n = 0; n < std::min(false_literals, 2); ++n) flip_bit(&expected[n], c);
      }
      on_every_path([&] {
        auto marks = random_blocks(2, random);
        kernels().falsify(includers.data(), sample, marks[0], marks[1]);
        CHECK(same(marks, expected));
      });
    }
  }
}

TEST_CASE("nudge steps each automaton, stops at the ends, and reports the crossings") {
  constexpr int kTop = (1 << kStateBits) - 1;
  constexpr int kMiddle = kTop / 2;
  constexpr std::array kEdges{0, kMiddle, kMiddle + 1, kTop};
  Random random(3);
  for (const size_t blocks : {1, 2, 7}) {
    for (const bool at_edges : {true, false}) {
      const auto rise = random_blocks(blocks, random);
      const auto may_fall = random_blocks(blocks, random);
      const auto chance = random_blocks(blocks, random);
      const auto pruned = random_blocks(blocks, random);
      std::vector<std::uint8_t> unaligned(1 + blocks * sizeof(Block));
      std::memcpy(&unaligned[1], chance.data(), blocks * sizeof(Block));

      std::vector<int> before(blocks * kBlockBits);
      std::vector<int> after;
      std::vector<Block> crossings(blocks);
      for (size_t l = 0; l < before.size(); ++l) {
        const int inside =
            static_cast<int>(random.below(kMiddle) + random.below(2) * (kMiddle + 2));
        before[l] = at_edges ? kEdges[random.below(kEdges.size())] : inside;
        const bool pushed = bit_at(pruned.data(), l);
        const bool forgets = bit_at(may_fall.data(), l) && bit_at(chance.data(), l);
        const int step = bit_at(rise.data(), l) ? int{!pushed} : -int{pushed || forgets};
        after.push_back(std::clamp(before[l] + step, 0, kTop));
        if ((before[l] > kMiddle) != (after[l] > kMiddle)) flip_bit(crossings.data(), l);
      }
      on_every_path([&] {
        auto automata = sliced(before);
        auto crossed = random_blocks(blocks, random);
        const Feedback feedback{rise.data(), may_fall.data(), &unaligned[1], pruned.data()};
        CHECK(kernels().nudge(automata.data(), feedback, crossed) == at_edges);
        CHECK(same(automata, sliced(after)));
        CHECK(same(crossed, crossings));
      });
    }
  }
}
