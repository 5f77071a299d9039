// Planning by sampling, for models whose joint space is too large to solve.
#pragma once

#include "fsee/model/factored_mdp.hpp"

namespace fsee {

// The value of each action in `state`, plus its `bonus`, when random actions follow it. All actions
// are tried on the same random numbers, so the noise cancels between them, and the worse half is
// set aside after each round; those get minus infinity. `features` must be closed under parents.
std::vector<double> rollout_values(const FactoredMdp& model, const Subset& features,
                                   std::span<const Code> state, std::span<const double> bonus,
                                   double discount, std::uint64_t seed);

}  // namespace fsee
