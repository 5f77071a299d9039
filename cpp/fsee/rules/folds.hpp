// Chooses how many rows and folds to hold out, to calibrate and score a rule model.
#pragma once

#include "fsee/tsetlin/examples.hpp"

namespace fsee {

struct Folds {
  std::vector<std::vector<Row>> rows;  // each needed fold's held-out rows; none is empty
  bool negligible = false;             // the only fold is too small to need a refit on all rows
};

// The held-out folds, stratified by class. Rows of zero weight, and a class's only row, are never
// held out. There are no folds if the rows are too few to give a score.
Folds calibration_folds(const Examples& examples, std::uint64_t seed);

}  // namespace fsee
