// Planning by rollouts, for models whose joint states are too many to solve.
#pragma once

#include "fsee/plan/planner.hpp"

namespace fsee {

// Each action's Monte Carlo value in `state`, plus its `bonus`, when random actions follow. Actions
// share random numbers, so noise cancels between them. Successive halving drops the worse half
// after each round, and those get minus infinity. `features` must be closed under parents.
std::vector<double> rollout_values(const FactoredMdp& mdp, const Subset& features,
                                   std::span<const Code> state, std::span<const double> bonus,
                                   double discount, std::uint64_t seed);

// A planner that runs rollouts at each decision, and gives a bonus to the first step only.
std::unique_ptr<Planner> rollout_planner(LearnedMdp& model, double discount);

}  // namespace fsee
