// Stratified folds for cross-validation, which keep each group of rows together.
#pragma once

#include <optional>

#include "fsee/base/random.hpp"
#include "fsee/data/table.hpp"

namespace fsee {

// Settings for putting only a sample of a long table's rows into the folds.
struct Subsample {
  size_t rows;          // the number of rows to aim for
  size_t fewest_units;  // the fewest groups to take, even past `rows`, to keep a test's power
  bool equal_strata;    // sample strata equally, instead of in proportion to their rows
};

struct FoldDesign {
  size_t folds;
  Outcome strata;               // by row; a group is in the stratum of its first row
  std::span<const Row> groups;  // each row's group number; or empty
  std::optional<Subsample> subsample;
  bool in_order = false;  // whether each fold takes a run of consecutive groups
};

// Splits `rows` into folds, keeping their order. No group is split, each stratum's groups (or rows,
// if ungrouped) are spread evenly, and only the last folds can be empty.
std::vector<std::vector<Row>> deal_folds(std::span<const Row> rows, const FoldDesign& design,
                                         Random random);

}  // namespace fsee
