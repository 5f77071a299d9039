// Picks an action with several parts, whose joint values may be too many to list.
#pragma once

#include <functional>

#include "fsee/base/random.hpp"
#include "fsee/data/masks.hpp"

namespace fsee {

// Callbacks for a search over actions: `set` changes one part, and `score` rates the whole action.
struct PartScorer {
  std::function<void(size_t part, Code value)> set;
  std::function<double()> score;
};

// The best multi-part action by coordinate ascent: from every part at its lowest allowed value, and
// again from its highest, since a cost shared by the parts can trap either climb. With at most
// `most_listed` actions it tries them all instead. The scorer is left set to the result.
std::vector<Code> best_parts(const Masks& masks, const Mask& allowed, const PartScorer& scorer,
                             double most_listed);

// Draws a multi-part action: first the share of parts that are on (above their lowest allowed
// value), then the parts. Small shares are likeliest, since a part's effect shows best alone.
std::vector<Code> random_parts(const Masks& masks, const Mask& allowed, Random& random);

}  // namespace fsee
