// The search for a sparse sum of terms: grow, refine, prune and sweep, until the kept set repeats.
#pragma once

#include "fsee/count/link.hpp"
#include "fsee/search/interaction_proposer.hpp"

namespace fsee {

struct StepwiseSearch {
  Subset candidates;
  Sum start;
  Subset fixed;     // columns of `start` that stay, whatever their tests say
  Subset partners;  // fixed columns, such as an action, with which every candidate is tried
  double alpha = 0.01;
  int threads = 1;
  const Watch* watch = nullptr;
  InteractionProposer* proposer = nullptr;  // without one, only kept columns interact
  bool grow_only = false;
  bool refine_start = false;  // even if no column is admitted
};

struct FoundSum {
  Regression model;
  std::map<int, Link> links;         // of the columns that are not fixed
  std::vector<Subset> interactions;  // the terms by which columns were admitted together
};

FoundSum find_sum(Variables& variables, const Response& response, const StepwiseSearch& search);

}  // namespace fsee
