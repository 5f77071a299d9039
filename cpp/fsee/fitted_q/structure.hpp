// What a search found in a log, as far as the features of a value function need it.
#pragma once

#include <map>

#include "fsee/terms/term.hpp"

namespace fsee {

// Inputs are numbered as in `Observations`. A term may have parts of the action as factors.
struct Structure {
  Subset state;
  Sum outcomes;                  // the terms of the reward and of termination
  std::map<int, Sum> forecasts;  // the terms of each next value that is a number
};

}  // namespace fsee
