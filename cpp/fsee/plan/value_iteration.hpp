// Exact value iteration on a factored MDP:
//   V(s) <- max over a of  R(s, a) + discount * (1 - termination(s, a)) * E[V(next state)].
#pragma once

#include <cmath>
#include <functional>

#include "fsee/model/factored_mdp.hpp"

namespace fsee {

struct Objective {
  double discount = 1;  // 1 with no horizon maximises the average reward
  size_t horizon = 0;   // in steps; 0 means infinite
  double tolerance = 1e-6;
  double memory_budget = 0;
};

// An agent's warm start, limits and optimism, on top of plain value iteration.
struct Guidance {
  Subset features;                   // features to plan on, besides the reward's ancestors
  std::span<const double> warm;      // starting values; ignored unless one for each state
  double max_operations = INFINITY;  // throws if one backup would cost more
  size_t max_iterations = 0;         // if positive, stop there even if not converged
  // Changes one action's values in place after each backup, given its rewards and the previous
  // state values.
  std::function<void(int action, std::span<const double> rewards, std::span<const double> values,
                     std::span<double> q)>
      adjust;
  bool adjust_absorbs = false;  // whether `adjust` sends probability out of the state space
  bool keep_q = false;
};

// The result of value iteration. Its states are the joint values of `features`.
struct Solution {
  Subset features;
  std::vector<double> values;  // each state's value; for the average reward, its bias
  std::vector<Code> policy;    // the best action, by step of a finite horizon, then state
  std::vector<double> q;       // action values, by action and then state
  double gain = 0;
  size_t iterations = 0;
};

Solution solve(const FactoredMdp& model, const Objective& objective, const Guidance& guidance = {});

}  // namespace fsee
