// The parents of one result of a step, with data shared between actions that behave alike.
#pragma once

#include <tuple>

#include "fsee/data/log.hpp"
#include "fsee/search/parents.hpp"

namespace fsee {

struct ActionGroup {
  std::vector<int> actions;
  std::vector<Link> parents;
};

struct Conditional {
  std::vector<ActionGroup> groups;  // every action is in one
  Subset columns;              // of the log's table, found with all actions pooled; the next start
  double explained = 0;        // the share of the outcome's entropy that the parents remove
  int order = 0;               // the lowest of the groups' `ParentSet::order`, unless exact
  bool too_large = false;      // the table ran out of room or of rows, so parents may be missing
  size_t steps = 0;            // of the log when it was searched
  std::vector<Link> untabled;  // parents that clauses showed, and that no table has room for

  Subset parents() const;

  // `columns`, `explained`, `order`, `too_large` and `steps`, which describe the search.
  using Scratch = std::tuple<Subset, double, int, bool, size_t>;
  Scratch scratch() const { return {columns, explained, order, too_large, steps}; }
  void set_scratch(const Scratch& scratch);
};

// `steps` lists the usable steps of each action. `search` covers the action's columns too. With
// a `clause_seed`, it falls back on clauses where a group's table runs out of rows.
Conditional find_conditional(const Log& log, Outcome outcome,
                             const std::vector<std::vector<Row>>& steps, const Conditional& before,
                             ParentSearch search, std::optional<std::uint64_t> clause_seed);

}  // namespace fsee
