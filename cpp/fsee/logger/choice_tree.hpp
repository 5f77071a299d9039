// A tree that divides steps into regions, within each of which the choices are alike.
#pragma once

#include "fsee/fitted_q/feature_map.hpp"

namespace fsee {

// A missing value counts as minus infinity.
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

// A region is split off where a Dirichlet-multinomial model of its classes beats the node's own
// shares, or where a class is absent for too long. Both ratios are martingales along a column, so
// by Ville's inequality the choice of a threshold needs no correction.
struct ChoiceTree {
  static ChoiceTree grow(const std::vector<TreeColumn>& columns, std::span<const Code> classes,
                         size_t most_nodes);

  std::vector<Branch> nodes{{}};  // a parent comes before its children

  void validate() const;
  Subset inputs() const;
  // The leaf of each point.
  std::vector<Row> leaves(const InputValues& values, size_t points) const;
};

}  // namespace fsee
