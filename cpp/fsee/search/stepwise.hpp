// Stepwise selection of an additive model: add columns, refine shapes, prune, seek interactions.
#pragma once

#include "fsee/count/link.hpp"
#include "fsee/search/interaction_proposer.hpp"

namespace fsee {

struct StepwiseSearch {
  Subset candidates;
  Sum start;
  Subset fixed;     // columns of `start` that stay, whatever their tests say
  Subset partners;  // fixed columns, such as an action, tried in a pair with every candidate
  double alpha = 0.01;
  int threads = 1;
  const Watch* watch = nullptr;
  InteractionProposer* proposer = nullptr;  // if null, only kept columns interact
  bool grow_only = false;
  bool refine_start = false;  // try new shapes and pairs for `fixed` even if no column is admitted
  bool backwards = false;     // where rows are few, also eliminate backwards from all candidates
  size_t most_features = SIZE_MAX;  // no column is admitted once this many are kept
};

struct FoundSum {
  Regression model;
  std::map<int, Link> links;         // the test of each kept column that is not fixed
  std::vector<Subset> interactions;  // column sets that were admitted as one interaction term
};

FoundSum find_sum(Variables& variables, const Response& response, const StepwiseSearch& search);

}  // namespace fsee
