// Turns real numbers into a few classes that the counting tests can take.
#pragma once

#include "fsee/data/table.hpp"

namespace fsee {

struct Levels {
  std::vector<Code> codes;
  int count = 1;
  bool distinct = true;  // each class is one value

  Outcome outcome() const { return {codes, count}; }
};

// One class for each distinct value if there are at most `most`, else classes of about equal size.
// Equal values always share a class.
Levels levels_of(std::span<const double> values, int most);

}  // namespace fsee
