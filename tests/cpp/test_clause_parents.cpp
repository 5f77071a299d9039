#include <doctest/doctest.h>

#include "fsee/network/conditional.hpp"
#include "fsee/search/clause_parents.hpp"
#include "random_problems.hpp"

using namespace fsee;

namespace {

constexpr int kClauseFeatures = 14;

// Features 0 to 2 say which of features 3 to 10 is the outcome.
int multiplexer(Table::RowView x) { return x[3 + x[0] + 2 * x[1] + 4 * x[2]]; }

int majority(Table::RowView x) {
  int votes = 0;
  for (int f = 0; f < 11; ++f) votes += x[f];
  return static_cast<int>(votes > 5);
}

// The clause step, after a search that found features 0 to `parents` - 1.
std::optional<std::vector<Link>> fall_back(auto rule, size_t count, int parents,
                                           bool only_for_contexts) {
  Random random(1);
  const Table table = random_table(std::vector(kClauseFeatures, 2), count, random);
  const auto y = noisy_outcome(table, rule, 0.03, random);
  const Partition rows({y, 2});
  ParentSet found;
  for (int f = 0; f < parents; ++f) found.parents.push_back({.feature = f});
  return fall_back_on_clauses(table, rows, found,
                              {.outcome = {y, 2},
                               .rows = rows.rows(),
                               .candidates = first_features(kClauseFeatures),
                               .budget = {0.01},
                               .only_for_contexts = only_for_contexts});
}

}  // namespace

TEST_CASE("clauses find the parents that a thin table could not reach") {
  const auto links = fall_back(multiplexer, 1000, 9, true).value();
  REQUIRE(features_of(links) == first_features(11));
  CHECK(links[10].test == Test::kInContext);
  CHECK_FALSE(common(links[10].given, {0, 1, 2}).empty());
}

TEST_CASE("clauses are left alone while the table has rows to spare") {
  CHECK_FALSE(fall_back(multiplexer, 1000, 7, false));
  CHECK_FALSE(fall_back(multiplexer, 8000, 9, false));
}

TEST_CASE("parents that matter everywhere are no sign of contexts") {
  CHECK_FALSE(fall_back(majority, 1000, 9, true));
}

TEST_CASE("a noisy copy of a parent is not verified") {
  Random random(2);
  Table table(std::vector(4, 2));
  auto codes = random_rows(table.arities(), 400, random);
  for (size_t at = 0; at < codes.size(); at += 4)
    codes[at + 3] = codes[at] ^ (random.below(8) == 0);
  table.append(codes);
  const auto y = noisy_outcome(table, [](auto x) { return x[0] & x[1]; }, 0.05, random);
  const Partition rows({y, 2});
  CHECK(features_of(find_clause_parents(table, {{y, 2}, rows.rows(), first_features(4), {0.01}})) ==
        Subset{0, 1});
}

TEST_CASE("a log's search falls back on clauses only if it has a seed for them") {
  Random random(1);
  const std::vector arities(kClauseFeatures, 2);
  const auto states = random_rows(arities, 1400, random);
  const std::vector<Code> zeros(1400);
  Log log(arities, 1);
  log.append(states, zeros, std::vector<double>(1400), states, zeros);
  const auto y = noisy_outcome(log.table(), multiplexer, 0.05, random);
  const ParentSearch search{
      .candidates = first_features(kClauseFeatures + 1),
      .bars = std::vector(kClauseFeatures + 1, ErrorBudget{0.001}.bar(kClauseFeatures)),
      .budget = {0.001}};
  const auto steps = log.steps_by_action(true);
  CHECK(find_conditional(log, {y, 2}, steps, {}, search, std::nullopt).parents().size() < 11);
  const Conditional found = find_conditional(log, {y, 2}, steps, {}, search, 0);
  CHECK(found.parents() == first_features(11));
  CHECK_FALSE(found.untabled.empty());
}
