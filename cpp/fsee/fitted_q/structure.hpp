// The state variables and regression terms found in a log, from which value features are built.
#pragma once

#include <map>

#include "fsee/terms/term.hpp"

namespace fsee {

// Inputs are numbered as in `Observations`. A term may include components of the action.
struct Structure {
  Subset state;
  Sum outcomes;                  // the terms that predict the reward and termination
  std::map<int, Sum> forecasts;  // by numeric feature, the terms that predict its next value
};

}  // namespace fsee
