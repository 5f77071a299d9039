// Finds the parents of one outcome of a step, pooling the actions that behave alike.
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
  std::vector<ActionGroup> groups;  // a partition of the actions
  Subset columns;                   // parents found with actions pooled; the next warm start
  double explained = 0;             // the share of the outcome's entropy that the parents remove
  int order = 0;                    // the interaction order searched in all noisy groups
  bool too_large = false;           // the table hit its size limit or lacked rows for more parents
  size_t steps = 0;                 // the log's length when these parents were searched for
  std::vector<Link> untabled;       // parents found by Tsetlin clauses, too many for the tables
  // If not empty, the outcome's probability is a sum of tables over these sets of columns, and
  // `groups` is a single group whose parents are their features. Only termination uses this.
  std::vector<Subset> terms;

  Subset parents() const;
  std::vector<Link> links() const;  // every group's parent links, and then `untabled`

  // The fields that only warm-start the next search, and that only a checkpoint saves.
  using Scratch = std::tuple<Subset, double, int, bool, size_t>;
  Scratch scratch() const { return {columns, explained, order, too_large, steps}; }
  void set_scratch(const Scratch& scratch);
};

// The steps that took any of `actions`, given the steps of each action.
std::vector<Row> steps_of(const std::vector<std::vector<Row>>& by_action, const Subset& actions);

// Finds the groups of actions and each group's parents of `outcome`, from `before`. `steps` is by
// action. With a `clause_seed`, Tsetlin clauses propose parents where a table lacks rows to grow.
Conditional find_conditional(const Log& log, Outcome outcome,
                             const std::vector<std::vector<Row>>& steps, const Conditional& before,
                             ParentSearch search, std::optional<std::uint64_t> clause_seed);

}  // namespace fsee
