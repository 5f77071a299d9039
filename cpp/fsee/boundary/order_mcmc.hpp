// Estimates each column's posterior probability of being in the target's Markov boundary.
#pragma once

#include "fsee/boundary/families.hpp"

namespace fsee {

struct Membership {
  double adjacent = 0;  // the probability of being the target's parent or child
  double boundary = 0;  // the probability of being the target's parent, child or spouse
  Nodes family = 0;     // the commonest family (a child and its parents) shared with the target
  int child = 0;        // the child node of `family`
};

// Averages over Bayesian networks by Friedman and Koller's order MCMC, with Gibbs moves on the node
// order. A network scores one node and its parents at a time, so it needs far fewer rows than a
// test given the whole boundary. The target is the last of at most 64 columns. `hints` are parent
// sets to try for the target, since adding one parent at a time cannot find a pure interaction.
std::vector<Membership> average_graphs(const Table& table, const std::vector<Subset>& hints,
                                       std::uint64_t seed);

}  // namespace fsee
