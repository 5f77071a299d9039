// A feature that an outcome depends on, with the test that showed it.
#pragma once

#include "fsee/count/significance.hpp"

namespace fsee {

enum class Test : std::uint8_t {
  kConditional,  // a G test on the table of the features, given `given`
  kNeighbour,    // a parent or child of the outcome in most sampled Bayesian networks
  kSpouse,       // shares `child` with the outcome in most sampled Bayesian networks
  kInContext,    // a G test on the held-out rows that satisfy a clause's literals on `given`
  kSumOfTerms,   // a likelihood-ratio test of dropping every regression term with the feature
  kSandwich,     // a test of one regression term, with a variance that allows for related rows
};

struct Link {
  int feature = 0;
  Test test = Test::kConditional;
  double statistic = 0;
  double log_p = 0;     // before any correction for multiple testing
  double expected = 0;  // the statistic's mean under the null
  // The conditioning set. Empty where it is implied: a parent is tested given the other parents,
  // and a subset from `sweep` given the partition passed to `sweep`.
  Subset given;
  Subset partners;         // the other features tested jointly with `feature`
  double probability = 1;  // the share of Bayesian networks with this neighbour or spouse
  int child = -1;          // for a spouse, the child that it shares with the outcome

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

inline Subset features_of(const std::vector<Link>& links) { return mapped(links, &Link::feature); }

}  // namespace fsee
