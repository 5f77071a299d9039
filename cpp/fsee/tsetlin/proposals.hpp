// Proposes an outcome's parents from a Tsetlin machine's pruned clauses. Each literal of such a
// clause is a testable claim: that its feature matters where the clause's other literals hold.
#pragma once

#include "fsee/base/parallel.hpp"
#include "fsee/data/table.hpp"

namespace fsee {

// feature == value, or feature != value if negated.
struct Literal {
  int feature;
  Code value;
  bool negated;
};

// The claim that the outcome depends on `feature` where all of `context` holds.
struct Proposal {
  int feature;
  std::vector<Literal> context;  // the literals on other features in a clause with `feature`
};

// Trains on `rows` to predict the table's last column from the others. Returns each distinct
// proposal, sorted by feature.
std::vector<Proposal> propose_parents(const Table& table, std::span<const Row> rows,
                                      std::uint64_t seed, int threads, const Watch* watch);

}  // namespace fsee
