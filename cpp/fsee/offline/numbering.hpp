// Whether a column's numbers are amounts, or only labels such as a store's number.
//
// An outcome follows amounts smoothly: neighbouring values have nearly the same mean. If neighbours
// differ about as much as any two values do, the numbers are labels.
#pragma once

#include "fsee/data/observations.hpp"

namespace fsee {

enum class Numbering : std::uint8_t { kUnknown, kAmounts, kLabels };

// Judges by the rewards after each action. A feature that is a deterministic state alone is labels.
Numbering numbering_of_feature(const Observations& seen, int feature);
// Whether a one-part action is an amount or a label. Rewards can show either, while the states in
// which it was taken can show only an amount. `seen` must hold every feature.
Numbering numbering_of_action(const Observations& seen);

}  // namespace fsee
