// The features that an R-max plan reads. Its cost is exponential in their number, so among many it
// reads those that its goal is shown to depend on, and a few of the rest in turn.
#pragma once

#include "fsee/fs_ee/parent_sets.hpp"

namespace fsee {

struct PlanFocus {
  Subset features;
  bool cut = false;   // whether ancestors of the goal did not fit
  int next_turn = 0;  // the first feature whose turn has not come
};

struct FocusSettings {
  Subset goal;       // the features of an exploration target; if empty, the goal is the reward
  int turn = 0;      // the first feature to add after the goal's ancestors
  size_t least = 1;  // the features to have even if their joint values are many
  size_t most = kMaxFeatures;
};

// Chooses among `features`. If the goal's ancestors do not fit, the weakest links are cut, with all
// that only they lead to: one false link can lead to every distractor.
PlanFocus focus_among(const Log& log, const ParentSets& sets, const Subset& features,
                      const FocusSettings& settings);

}  // namespace fsee
