// Computes a Tsetlin machine's default settings from the size of a table.
#pragma once

#include <optional>

#include "fsee/base/types.hpp"

namespace fsee {

struct FitSettings {
  int clauses;  // per class
  int threshold;
  double specificity;
  int epochs;
  double prune_margin;
  int prune_states;
};

// `clauses`, `epochs` and `prune_margin` are the user's choices, on which other defaults depend. A
// `seeded` machine starts with clauses for interactions that were found beforehand.
FitSettings default_settings(size_t rows, size_t bits, size_t classes, bool seeded,
                             std::optional<int> clauses, std::optional<int> epochs,
                             std::optional<double> prune_margin);

}  // namespace fsee
