// Averages over the Bayesian networks that fit a few columns.
#pragma once

#include "fsee/boundary/families.hpp"

namespace fsee {

// How one column stands to the target.
struct Membership {
  double adjacent = 0;  // the probability that it is a parent or a child
  double boundary = 0;  // or that it is one of those, or shares a child
  Nodes family = 0;     // the commonest child with parents that holds it and the target
  int child = 0;        // of that family
};

// The target is the last of at most 64 columns. `hints` are parent sets to try for it, since a
// search by single steps cannot reach an interaction.
//
// Testing a feature given the whole boundary soon runs out of rows. A network asks only small
// questions, one family at a time. Networks are sampled by Gibbs moves on the order of the
// columns, given which the families are independent (Friedman and Koller's order MCMC).
std::vector<Membership> average_graphs(const Table& table, const std::vector<Subset>& hints,
                                       std::uint64_t seed);

}  // namespace fsee
