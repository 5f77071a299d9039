// The search for a minimal set of features that predicts an outcome.
#pragma once

#include "fsee/search/refute.hpp"

namespace fsee {

// Drops the weakest of `features` until each one left has a log p of at most bars[feature].
std::vector<Link> prune(const Table& table, const Partition& rows, Subset features,
                        std::span<const double> bars);

struct ParentSearch {
  Subset candidates;
  // By column, the log p that a single parent must reach. Likely parents may get a laxer threshold.
  std::vector<double> bars;
  ErrorBudget budget{};  // the alpha shared by all tests of two or more added features
  double work = 0;       // the CPU cycles allowed for each set size above 1; see `sweep_work`
  int max_order = kMaxOrder;
  double max_cells = INFINITY;
  int threads = 1;
  double work_with_parents = INFINITY;  // caps `work` once there are parents
  double pair_work = 0;                 // the CPU cycles allowed for pairs, if more than `work`
  Watch* watch = nullptr;
};

struct ParentSet {
  std::vector<Link> parents;
  int order = 0;                     // no added set of up to this many features is significant
  bool short_of_rows = false;        // too few rows, not the work budget, ruled out larger sets
  bool too_large = false;            // a further parent was found, but would exceed `max_cells`
  bool exact = false;                // the parents determine the outcome in every row
  std::vector<Subset> interactions;  // sets of parents that were significant only jointly
};

// Grows and prunes the parent set `start` by FS-EE's superset test: tries adding one feature, then
// two and so on, and restarts whenever a superset predicts significantly better.
ParentSet find_parents(const Table& table, const Partition& rows, const Subset& start,
                       const ParentSearch& search);

}  // namespace fsee
