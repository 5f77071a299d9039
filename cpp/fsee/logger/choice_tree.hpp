// A classification tree that divides steps into regions, each with one distribution of actions.
#pragma once

#include "fsee/fitted_q/feature_map.hpp"

namespace fsee {

// A node of a tree. A missing input counts as minus infinity.
struct Branch {
  int input = 0;
  bool labels = false;
  // Empty at a leaf. For a numeric input, the threshold: the first child takes values up to it. For
  // labels, those that have a child each, ascending; one more child takes all others.
  std::vector<double> values;
  size_t first_child = 0;

  size_t children() const { return values.empty() ? 0 : values.size() + 1; }
  size_t child_of(double value) const;
};

struct TreeColumn {
  int input;
  Observed observed;  // by row
  double alpha;       // a node's false split rate, before division among the columns
};

// A classification tree. A region is split off where a Dirichlet-multinomial model of its classes
// beats the node's frequencies, or where a class is improbably absent. Both likelihood ratios are
// martingales along a column, so by Ville's inequality choosing a threshold needs no correction.
struct ChoiceTree {
  static ChoiceTree grow(const std::vector<TreeColumn>& columns, std::span<const Code> classes,
                         size_t most_nodes);

  std::vector<Branch> nodes{{}};  // a parent comes before its children

  void validate() const;
  Subset inputs() const;
  std::vector<Row> leaves(const InputValues& values, size_t points) const;
};

}  // namespace fsee
