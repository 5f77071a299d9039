// A policy that is known only by its actions at the logged steps, as a tree. It tells what the
// policy reads, and guesses its action at a last observation, which has no step.
#pragma once

#include "fsee/logger/choice_tree.hpp"

namespace fsee {

struct PolicySketch {
  // `actions` are by step, and negative where they are of no use.
  PolicySketch(const Observations& seen, const Subset& candidates, std::span<const int> actions);
  std::vector<Code> at(const Observations& seen) const;

  ChoiceTree tree;
  std::vector<Code> commonest;  // by node
};

}  // namespace fsee
