// Whether a column's numbers are amounts, or only labels such as a store's number.
//
// An outcome follows amounts smoothly: neighbouring values have nearly the same mean. If neighbours
// differ about as much as any two values do, the numbers are labels.
#pragma once

#include "fsee/data/observations.hpp"

namespace fsee {

enum class Numbering : std::uint8_t { kUnknown, kAmounts, kLabels };

// By the rewards that follow each action, unless it is a whole state by itself.
Numbering numbering_of_feature(const Observations& seen, int feature);
// Of an action with one part. Its rewards can show either; the states that it was taken in can show
// only amounts. `seen` must hold every feature.
Numbering numbering_of_action(const Observations& seen);

}  // namespace fsee
