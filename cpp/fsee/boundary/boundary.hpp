// Finds a target's Markov boundary in a table. Stepwise regression decides where real values matter
// or rows are related. Otherwise contingency table tests go first, and regression can only add
// columns.
#pragma once

#include <map>

#include "fsee/count/link.hpp"
#include "fsee/search/settings.hpp"
#include "fsee/terms/target.hpp"
#include "fsee/terms/term.hpp"

namespace fsee {

struct Boundary {
  std::map<int, Link> links;          // the test that kept each feature
  std::vector<Subset> interactions;   // sets of features that were significant only jointly
  std::map<int, Subset> substitutes;  // each column's later copies, equal up to recoding
  Subset outcome_copies;              // recodings of the target; kept only if no other column is
  Subset fillers;  // kept to fill a selection of a given size, though not significant
  int order = 0;   // no added set of up to this many columns is significant
  Limit limit = Limit::kClauses;
  bool used_clauses = false;
  bool out_of_time = false;
  // `sum` models the target on the kept columns, and `spread` the size of the residuals.
  Scale scale = Scale::kClasses;
  Sum sum, spread;

  Subset features() const { return keys_of(links); }
  // Forgets the tests and the interactions of all columns but `kept`.
  void keep_only(const Subset& kept);
};

// `variables` must hold the regression encoding of every column in `candidates`.
Boundary find_boundary(const Table& table, Variables& variables, const Target& target,
                       const Subset& candidates, const BoundarySettings& settings);

}  // namespace fsee
