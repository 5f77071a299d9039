// The rows to hold out, in turn, so as to calibrate and score a model.
#pragma once

#include "fsee/tsetlin/examples.hpp"

namespace fsee {

struct Folds {
  std::vector<std::vector<Row>> rows;  // only as many folds as are needed, and none is empty
  bool negligible = false;             // there is one, and a fit without it is as good as any
};

// Each class is spread evenly. The only row of a class is never held out. There are no folds if
// the rows are too few to give a score.
Folds deal_folds(const Examples& examples, std::uint64_t seed);

}  // namespace fsee
