// Finds parents where the contingency table is too sparse: Tsetlin clauses propose them, and G
// tests on held-out rows verify them. A clause conditions on single values, not on a whole table,
// so it needs far fewer rows.
#pragma once

#include "fsee/search/parents.hpp"

namespace fsee {

struct ClauseSearch {
  Outcome outcome;
  std::span<const Row> rows;
  Subset candidates;
  ErrorBudget budget;  // the false positive rate, shared by all proposed parents
  std::uint64_t seed = 0;
  int threads = 1;
  const Watch* watch = nullptr;
  // Use clauses only if some parent is seen to matter in one context and not in another. Additive
  // effects also leave few rows per cell, but there clauses cost seconds and seldom find more.
  bool only_for_contexts = false;
};

// Trains clauses on half the rows and tests on the other half; then the halves swap. A feature is
// kept if, where the rest of one of its clauses holds, it predicts the outcome significantly, both
// alone and given any one other feature. Returns the links, sorted by feature.
std::vector<Link> find_clause_parents(const Table& table, const ClauseSearch& search);

// Calls `find_clause_parents` if the contingency table of `found` on `rows` is too sparse to show
// further parents, and the Tsetlin machine fits its limits.
std::optional<std::vector<Link>> fall_back_on_clauses(const Table& table, const Partition& rows,
                                                      const ParentSet& found,
                                                      const ClauseSearch& search);

}  // namespace fsee
