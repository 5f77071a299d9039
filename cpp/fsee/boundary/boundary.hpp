// Finds the Markov boundary of a target in a table. A sum of terms decides wherever real values or
// groups of rows matter. Otherwise the search on counts goes first, and the sum can only add.
#pragma once

#include <map>

#include "fsee/count/link.hpp"
#include "fsee/search/settings.hpp"
#include "fsee/terms/target.hpp"
#include "fsee/terms/term.hpp"

namespace fsee {

struct Boundary {
  std::map<int, Link> links;          // by feature
  std::vector<Subset> interactions;   // features that showed only together
  std::map<int, Subset> substitutes;  // later columns that only relabel an earlier one
  Subset outcome_copies;              // left out, unless nothing else matters
  int order = 0;                      // no further set of up to this many columns adds anything
  Limit limit = Limit::kClauses;
  bool used_clauses = false;
  bool out_of_time = false;
  // `sum` models the target on the kept columns, and `spread` the size of the residuals.
  Scale scale = Scale::kClasses;
  Sum sum, spread;

  Subset features() const;
};

// `variables` holds the candidates.
Boundary find_boundary(const Table& table, Variables& variables, const Target& target,
                       const Subset& candidates, const BoundarySettings& settings);

}  // namespace fsee
