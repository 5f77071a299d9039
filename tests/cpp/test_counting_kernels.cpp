#include <bit>

#include "paths.hpp"
#include "random_problems.hpp"

using namespace fsee;

TEST_CASE("transpose moves each wanted bit, and writes nothing else") {
  Random random(1);
  const auto source = random_blocks(50, random);
  for (const size_t count : {0, 1, 31, 32, 33, 100}) {
    std::vector<Row> rows(count);
    for (Row& row : rows) row = random.below(source.size());
    const size_t batches = ceil_div(count, kWordBits);
    const size_t stride = batches + 1;
    for (size_t first = 0; first < kWordBits; first += 3) {
      for (size_t last = kWordBits; last > first; --last) {
        const auto before = random_blocks((last - first) * stride, random);
        auto expected = before;
        for (size_t bit = first; bit < last; ++bit) {
          Block* plane = &expected[(bit - first) * stride];
          std::fill_n(plane, batches, Block{});
          for (size_t i = 0; i < count; ++i) {
            for (size_t j = 0; j < kLanes; ++j) {
              plane[i / kWordBits].lane[j] |= (source[rows[i]].lane[j] >> bit & 1) << i % kWordBits;
            }
          }
        }
        on_every_path([&] {
          auto out = before;
          kernels().transpose(source.data(), rows, first, last, out.data(), stride);
          REQUIRE(words_of(out) == words_of(expected));
        });
      }
    }
  }
}

TEST_CASE("count gives the masked population of each run") {
  Random random(2);
  std::vector<Row> ends;
  for (const Row length : {0, 1, 3, 4, 7, 8, 9, 11, 0, 123, 124, 125, 131, 1000}) {
    ends.push_back((ends.empty() ? 0 : ends.back()) + length);
  }
  auto words = random_blocks(ends.back(), random);
  auto mask = words_of(random_blocks(ends.back(), random));
  SUBCASE("random bits") {}
  SUBCASE("all ones, which would overflow a byte") {
    for (Block& block : words) block.lane.fill(~Word{0});
    std::fill(mask.begin(), mask.end(), ~Word{0});
  }
  for (size_t first = 0; const size_t end : ends) {
    std::array<Row, kLanes> expected{};
    for (size_t w = first; w < end; ++w) {
      for (size_t j = 0; j < kLanes; ++j) expected[j] += std::popcount(words[w].lane[j] & mask[w]);
    }
    on_every_path([&] {
      std::array<Row, kLanes> out{};
      kernels().count(words.data() + first, std::span(mask).subspan(first, end - first),
                      out.data());
      CHECK(out == expected);
    });
    first = end;
  }
}

TEST_CASE("an unknown path is refused") {
  CHECK_THROWS_AS(use_kernels("mmx"), std::invalid_argument);
}
