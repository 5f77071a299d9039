// The search for a sparse sum of terms: grow, refine, prune and sweep, until the kept set repeats.
#pragma once

#include "fsee/search/interactions.hpp"

namespace fsee {

struct StepwiseSearch {
  Subset candidates;
  Sum start;  // its columns stay, whatever their tests say
  double alpha = 0.01;
  int threads = 1;
  const Watch* watch = nullptr;
  InteractionProposer* proposer = nullptr;  // without one, only kept columns interact
};

struct FoundSum {
  Regression model;
  std::map<int, Link> links;         // of the columns that were admitted
  std::vector<Subset> interactions;  // the terms by which columns were admitted together
};

// The last of `variables` is spare, and is overwritten.
FoundSum find_sum(Variables& variables, const Response& response, const StepwiseSearch& search);

}  // namespace fsee
