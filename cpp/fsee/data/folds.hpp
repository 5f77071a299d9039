// Stratified folds for cross-validation. A unit is a group of rows, or one row without groups.
#pragma once

#include <optional>

#include "fsee/base/random.hpp"
#include "fsee/data/table.hpp"

namespace fsee {

// Deals a long table only in part.
struct Subsample {
  size_t rows;          // the number to aim for
  size_t fewest_units;  // taken even past `rows`, since a test's power rests on the number of units
  bool equal_strata;    // or else each stratum keeps its share of the rows
};

struct FoldDesign {
  size_t folds;
  Outcome strata;               // by row; a group is in the stratum of its first row
  std::span<const Row> groups;  // by row, each below the number of rows; or empty
  std::optional<Subsample> subsample;
};

// Each fold's share of `rows`, in the order given. No unit is split, each stratum's units are
// spread evenly, and only the last folds can be empty.
std::vector<std::vector<Row>> deal_folds(std::span<const Row> rows, const FoldDesign& design,
                                         Random random);

}  // namespace fsee
