// Chooses how many rows and folds to hold out, to calibrate and score a rule model.
#pragma once

#include "fsee/tsetlin/examples.hpp"

namespace fsee {

struct Folds {
  std::vector<std::vector<Row>> rows;  // only as many folds as are needed, and none is empty
  bool negligible = false;             // the one fold is so small that no refit is needed
};

// Stratified by class. Rows of no weight, and a class's only row, are never held out. There are no
// folds if the rows are too few to give a score.
Folds calibration_folds(const Examples& examples, std::uint64_t seed);

}  // namespace fsee
