// A few rules that say roughly what a policy does: the leaves of a small classification tree.
#pragma once

#include "fsee/data/observations.hpp"

namespace fsee {

// A condition on a column: a number is at most `value`, or a label equals it. If `value` is NaN,
// the condition is that the column is missing. A missing value meets no other condition.
struct Split {
  int column = 0;
  double value = 0;
  double above = 0;   // the next higher number among the rows that were split
  bool holds = true;  // whether the leaf's rows meet the condition
};

struct Leaf {
  std::vector<Split> splits;
  Code action = 0;  // the commonest action among the leaf's rows
  Row rows = 0, agreeing = 0;
};

// Fits a tree to `actions` by Gini impurity, best leaf first. Keeps the fewest leaves that are
// nearly as accurate as `most_leaves` are, and returns them left to right.
std::vector<Leaf> summarise(std::span<const Observed> columns, std::span<const Code> actions,
                            size_t most_leaves);

}  // namespace fsee
