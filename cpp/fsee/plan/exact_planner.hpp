// Value iteration on the factored model, corrected by the counts of whole state-action pairs.
#pragma once

#include "fsee/plan/planner.hpp"

namespace fsee {

// A state-action pair with n visits mixes its observed outcomes with the model's in the ratio n :
// w, where w is `model_trust` times an empirical Bayes weight. `operations` is the cost of one
// backup. `tried`, if not empty, masks the allowed actions, by action and then state.
std::unique_ptr<Planner> exact_planner(LearnedMdp& model, double discount, double model_trust,
                                       double operations, Mask tried = {});

// The undiscounted finite-horizon plans with 1, 2, ..., `backups` steps to go. At most `most` are
// kept: the first `most` - 1, and the last.
std::vector<ValueFunction> plan_stages(LearnedMdp& model, double model_trust, Mask tried,
                                       const Bonus& bonus, size_t backups, size_t most);

// The operations in one backup, or infinity if the state-action pairs are too many to hold.
double exact_operations(LearnedMdp& model);

}  // namespace fsee
