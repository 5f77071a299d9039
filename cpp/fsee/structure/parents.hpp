// The search for a minimal set of features that predicts an outcome.
#pragma once

#include "fsee/structure/sweep.hpp"

namespace fsee {

struct Parent {
  int feature;
  Significance test;  // given the other parents
};

// Drops the weakest of `features` until each one left has a log p of at most `bar`.
std::vector<Parent> prune(const Table& table, const Partition& rows, Subset features, double bar);

}  // namespace fsee
