// Planning by rollouts, for models whose joint states are too many to solve.
#pragma once

#include "fsee/plan/planner.hpp"

namespace fsee {

// The value of each action in `state`, plus its `bonus`, when random actions follow. All actions
// share common random numbers, so the noise cancels between them. Successive halving gives the
// worse half minus infinity after each round. `features` must be closed under parents.
std::vector<double> rollout_values(const FactoredMdp& mdp, const Subset& features,
                                   std::span<const Code> state, std::span<const double> bonus,
                                   double discount, std::uint64_t seed);

// A planner that runs rollouts at each decision, and gives a bonus to the first step only.
std::unique_ptr<Planner> rollout_planner(LearnedMdp& model, double discount);

}  // namespace fsee
