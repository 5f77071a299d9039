// Planning by rollouts, for models whose joint states are too many to solve.
#pragma once

#include "fsee/plan/planner.hpp"

namespace fsee {

// The value of each action in `state`, plus its `bonus`, when random actions follow it. All actions
// are tried on common random numbers, so the noise cancels between them. By successive halving, the
// worse half is set aside after each round; those get minus infinity. `features` must be closed
// under parents.
std::vector<double> rollout_values(const FactoredMdp& mdp, const Subset& features,
                                   std::span<const Code> state, std::span<const double> bonus,
                                   double discount, std::uint64_t seed);

// Works out nothing ahead, and gives a bonus to the first action only.
std::unique_ptr<Planner> rollout_planner(LearnedMdp& model, double discount);

}  // namespace fsee
