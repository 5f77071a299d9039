// Choosing among actions with parts, which are too many to list.
#pragma once

#include <functional>

#include "fsee/base/random.hpp"
#include "fsee/data/masks.hpp"

namespace fsee {

// One part is set at a time, and the action so far is scored.
struct PartScorer {
  std::function<void(size_t part, Code value)> set;
  std::function<double()> score;
};

// Changes single parts while that raises the score: first from every part at its lowest allowed
// value, and then from every part at its highest, since a shared cost can trap either climb. It
// lists the actions instead if there are at most `most_listed`. The scorer is left at the result.
std::vector<Code> best_parts(const Masks& masks, const Mask& allowed, const PartScorer& scorer,
                             double most_listed);

// Draws the share of parts that leave their lowest allowed value, and then the parts. A small share
// is likeliest, since the effect of one part shows best where few are on.
std::vector<Code> random_parts(const Masks& masks, const Mask& allowed, Random& random);

}  // namespace fsee
