// Chooses how many rows and folds to hold out, to calibrate and score a rule model.
#pragma once

#include "fsee/tsetlin/examples.hpp"

namespace fsee {

struct Folds {
  std::vector<std::vector<Row>> rows;  // the held-out rows of each fold to fit; none is empty
  bool negligible = false;             // one fold, so small that no refit on all rows is needed
};

// The held-out folds, stratified by class. Rows of zero weight, and a class's only row, are never
// held out. There are no folds if the rows are too few to give a score. Blocks stay whole and, if
// they are `in_order`, beside their neighbours.
Folds calibration_folds(const Examples& examples, std::uint64_t seed, bool in_order = false);

}  // namespace fsee
