// Whether a column's numbers are quantities, or only labels such as a store's number.
//
// An outcome follows a quantity smoothly: neighbouring values have nearly the same mean outcome. If
// neighbours differ about as much as any two values do, the numbers are labels.
#pragma once

#include "fsee/data/observations.hpp"

namespace fsee {

enum class Numbering : std::uint8_t { kUnknown, kAmounts, kLabels };

// Whether a feature is a quantity or labels, by how smoothly rewards follow it. A many-valued
// feature that, with the action, fixes the reward and its own next value counts as labels.
Numbering numbering_of_feature(const Observations& seen, int feature);
// Whether a scalar action is a quantity or a label. Rewards can show either, while the states in
// which it was taken can show only a quantity. `seen` must hold every feature.
Numbering numbering_of_action(const Observations& seen);

}  // namespace fsee
