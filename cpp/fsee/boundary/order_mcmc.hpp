// Estimates each column's chance of being in the target's boundary, over Bayesian networks.
#pragma once

#include "fsee/boundary/families.hpp"

namespace fsee {

struct Membership {
  double adjacent = 0;  // the probability of being the target's parent or child
  double boundary = 0;  // the probability of being the target's parent, child or spouse
  Nodes family = 0;     // the commonest family (a child and its parents) shared with the target
  int child = 0;        // the child node of `family`
};

// The target is the last of at most 64 columns. `hints` are parent sets to try for the target,
// since a search by single steps cannot reach an interaction.
//
// Testing a feature given the whole boundary soon runs out of rows. A network asks only small
// questions, one family at a time. Networks are sampled by Gibbs moves on the order of the
// columns, given which the families are independent (Friedman and Koller's order MCMC).
std::vector<Membership> average_graphs(const Table& table, const std::vector<Subset>& hints,
                                       std::uint64_t seed);

}  // namespace fsee
