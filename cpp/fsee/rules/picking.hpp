// Picks a few rules from a Tsetlin machine's clauses, and lines beside them, by forward selection.
#pragma once

#include "fsee/rules/line_search.hpp"
#include "fsee/tsetlin/examples.hpp"

namespace fsee {

struct PickSettings {
  std::vector<size_t> sizes;  // the most terms of each scorecard, ascending
  // Whether the list is to be short enough to read, and is to end where the evidence does.
  bool is_short = false;
  // Whether many terms share the weight, each shrunk hard. Where the rows are too few to tell the
  // best terms from the luckiest, that predicts better than a few bold ones.
  bool spreads = false;
  std::uint64_t seed = 0;
};

// A scorecard for each size, with weights fitted anew; the rest are left out once they would all be
// like the last. `sources` hold the candidate clauses, the likeliest first.
std::vector<Scorecard> pick_rules(const Samples& samples, const Examples& examples,
                                  std::span<const WeightedClauses> sources,
                                  std::span<const LineColumn> columns,
                                  const PickSettings& settings);

}  // namespace fsee
