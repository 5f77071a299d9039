// A feature that an outcome depends on, with the test that showed it.
#pragma once

#include "fsee/count/significance.hpp"

namespace fsee {

enum class Test : std::uint8_t {
  kConditional,  // a G test on the table of the features, given `given`
  kNeighbour,    // a parent or child of the outcome in most Bayesian networks that fit
  kSpouse,       // shares `child` with the outcome in most Bayesian networks that fit
  kInContext,    // a G test on held-out rows where the rest of a clause, over `given`, holds
  kSumOfTerms,   // a likelihood ratio against the sum with the feature left out of every term
  kSandwich,     // a score test of one of its terms, with a variance that allows for groups of rows
};

struct Link {
  int feature = 0;
  Test test = Test::kConditional;
  double statistic = 0;
  double log_p = 0;     // before any correction for the search
  double expected = 0;  // the statistic's mean under the null
  // The conditioning set. Empty where it is implied: a parent is tested given the other parents,
  // and a sweep's subset given the sweep's partition.
  Subset given;
  Subset partners;         // later features that a sweep tested jointly with `feature`
  double probability = 1;  // share of the networks, for a neighbour or a spouse
  int child = -1;          // of a spouse

  // A link for the joint test of `features`, of which there is at least one.
  static Link of(const Subset& features, const Significance& result,
                 Test test = Test::kConditional) {
    return {.feature = features.front(),
            .test = test,
            .statistic = result.statistic,
            .log_p = result.log_p,
            .expected = result.expected,
            .partners = {features.begin() + 1, features.end()}};
  }

  Subset features() const {
    Subset all{feature};
    all.insert(all.end(), partners.begin(), partners.end());
    return all;
  }
};

inline Subset features_of(const std::vector<Link>& links) {
  Subset features;
  features.reserve(links.size());
  for (const Link& link : links) features.push_back(link.feature);
  return features;
}

}  // namespace fsee
