// A tree fitted to a policy that is known only by its actions at the logged steps. It shows which
// inputs the policy reads, and guesses the action at a final observation, which has no step.
#pragma once

#include "fsee/logger/choice_tree.hpp"

namespace fsee {

struct PolicySketch {
  // `actions` are by step, and negative where missing or unlike any logged action.
  PolicySketch(const Observations& seen, const Subset& candidates, std::span<const int> actions);
  std::vector<Code> at(const Observations& seen) const;

  ChoiceTree tree;
  std::vector<Code> commonest;  // by node, the policy's commonest action there
};

}  // namespace fsee
