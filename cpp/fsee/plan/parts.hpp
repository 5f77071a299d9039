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

// Coordinate ascent on the score: first from every part at its lowest allowed value, and then from
// its highest, since a shared cost can trap either climb. With at most `most_listed` actions it
// tries them all instead. The scorer is left at the result.
std::vector<Code> best_parts(const Masks& masks, const Mask& allowed, const PartScorer& scorer,
                             double most_listed);

// Draws a random action: first the share of parts that leave their lowest allowed value, then the
// parts. A small share is likeliest, since one part's effect shows best where few others are on.
std::vector<Code> random_parts(const Masks& masks, const Mask& allowed, Random& random);

}  // namespace fsee
