#include <doctest/doctest.h>

#include "fsee/tsetlin/samples.hpp"
#include "random_problems.hpp"

using namespace fsee;

TEST_CASE_TEMPLATE("codes are packed by their ranges, in either order", T, std::uint8_t, Code) {
  constexpr size_t kRows = 600;
  constexpr int kBits = 37;
  Random random(1);
  std::vector<int> columns = first_features(kBits);
  std::vector<Code> lows(kBits, 1);
  std::vector<Code> highs(kBits, 1);
  std::vector<T> codes(kRows * kBits);
  for (T& code : codes) code = random.below(2);
  SUBCASE("plain bits") {}
  SUBCASE("plain bits, and one missing value") { codes[300 * kBits + 5] = 3; }
  SUBCASE("any ranges, empty ones too") {
    for (T& code : codes) code = random.below(6);
    for (int i = 0; i < kBits; ++i) {
      columns[i] = static_cast<int>(random.below(4));
      lows[i] = random.below(6);
      highs[i] = random.below(8);
    }
  }
  for (const bool by_column : {false, true}) {
    std::vector<std::uint8_t> bits;
    for (size_t r = 0; r < kRows; ++r) {
      for (int i = 0; i < kBits; ++i) {
        const T code = codes[by_column ? columns[i] * kRows + r : r * kBits + columns[i]];
        bits.push_back(lows[i] <= code && code <= highs[i]);
      }
    }
    Samples naive(kBits);
    naive.append(bits);
    Samples packed(kBits);
    packed.append_codes(CodeMatrix<T>{codes.data(), kRows, kBits, by_column},
                        {columns, lows, highs}, 3);
    REQUIRE(packed.size() == kRows);
    for (size_t r = 0; r < kRows; ++r) REQUIRE(std::ranges::equal(packed.row(r), naive.row(r)));
    CHECK_THROWS_AS(packed.append_codes(CodeMatrix<T>{codes.data(), kRows, 1, by_column},
                                        {columns, lows, highs}, 1),
                    std::invalid_argument);
  }
}
