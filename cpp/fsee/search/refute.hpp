// The superset test, which every search here rests on: a parent set is refuted when adding features
// to it predicts the outcome significantly better.
#pragma once

#include <optional>

#include "fsee/base/parallel.hpp"
#include "fsee/count/link.hpp"

namespace fsee {

// The allowed chance of refuting a true parent set, shared among tests by Bonferroni's rule.
struct ErrorBudget {
  double alpha;

  ErrorBudget split(double tests) const { return {alpha / tests}; }

  // The log p needed to refute a parent set by adding `order` of the `candidates` features:
  //
  //   ln(alpha / 2^(order - lowest_order) / C(candidates, order))
  //
  // The smallest `order` tried gets alpha, and each larger one half as much as the last. So a
  // threshold does not depend on how far the search will go, and the total stays under 2 alpha.
  double bar(size_t candidates, int order = 1, int lowest_order = 1) const;
};

struct RefuteSettings {
  int order = 1;   // how many features to add
  double bar = 0;  // the log p that refutes the parent set; see `ErrorBudget::bar`
  int threads = 1;
  Watch* watch = nullptr;
};

// `given` is the rows stratified by the parent set. Returns the best set of candidates, if it
// improves significantly on the parents.
std::optional<Link> refute(const Table& table, const Partition& given, const Subset& candidates,
                           const RefuteSettings& settings);

// Whether a superset that predicted the outcome perfectly would reach `bar`.
bool refutable(const Partition& given, double bar);

}  // namespace fsee
