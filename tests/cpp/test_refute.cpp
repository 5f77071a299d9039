#include <doctest/doctest.h>

#include "fsee/search/refute.hpp"
#include "random_problems.hpp"

using namespace fsee;

TEST_CASE("each order spends half of the one before, shared among its supersets") {
  const ErrorBudget budget{0.01};
  for (int order = 2; order <= 5; ++order) {
    const double spent = std::exp(budget.bar(20, order, 2)) * choose(20, order);
    CHECK(spent / 0.01 == doctest::Approx(std::pow(0.5, order - 2)));
  }
  CHECK(budget.split(4).bar(5) == doctest::Approx(std::log(0.0005)));
}

TEST_CASE("a set is refuted by the best superset") {
  Random random(1);
  const Table table = random_table(std::vector(8, 2), 1000, random);
  const auto y = noisy_outcome(table, [](auto x) { return (x[1] ^ x[5]) & x[6]; }, 0.05, random);
  const Partition rows({y, 2});
  const auto refute_set = [&](const Subset& parents, int order) {
    const Subset others = without(first_features(8), parents);
    return refute(table, rows.given(table, parents), others,
                  {.order = order, .bar = ErrorBudget{0.01}.bar(others.size(), order)});
  };
  CHECK_FALSE(refute_set({6}, 1));
  const Link pair = refute_set({6}, 2).value();
  CHECK(pair.features() == Subset{1, 5});
  CHECK(pair.statistic == doctest::Approx(2 * nats(rows.refined(table, {6}).loss() -
                                                   rows.refined(table, {1, 5, 6}).loss())));
  CHECK(refute_set({}, 2).value().features() == Subset{1, 5});
  for (int order = 1; order <= 6; ++order) CHECK_FALSE(refute_set({1, 5, 6}, order));
}

TEST_CASE("a true set is refuted about as often as alpha allows, and no more") {
  Random random(2);
  int refuted = 0;
  for (int run = 0; run < 400; ++run) {
    const Table table = random_table(std::vector(7, 2), 200, random);
    const auto y = noisy_outcome(table, [](auto x) { return x[6]; }, 0.3, random);
    refuted += refute(table, Partition({y, 2}).given(table, {6}), first_features(6),
                      {.order = 2, .bar = ErrorBudget{0.1}.bar(6, 2, 2)})
                   .has_value();
  }
  CHECK(refuted >= 10);
  CHECK(refuted <= 50);  // 40 expected at most, give or take 6
}
