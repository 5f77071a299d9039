#include <doctest/doctest.h>

#include "fsee/tsetlin/cs_ia.hpp"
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
