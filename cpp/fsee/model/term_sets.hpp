// The terms of a sum of small tables, and the ways to make that sum larger or smaller.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee {

using Terms = std::vector<Subset>;  // sorted, each a set of columns; none contains another

// Adds `term`, and drops the terms that lie within it.
Terms with(Terms terms, const Subset& term);
inline Subset columns_of(const Terms& terms) { return sorted_distinct(concatenated(terms)); }

// Replaces `term` by one part for each of the `omitted` columns, which is the term without it.
struct Reduction {
  Subset term, omitted;

  Terms applied(Terms terms) const;
};

// For each term in turn: dropping it, dropping one column, and splitting it into all those parts.
std::vector<Reduction> reductions_of(const Terms& terms);

// The free parameters that terms[i] adds to a constant and the terms before it, with which it
// shares its lower-order parts. Every cell is taken to hold rows.
double added_parameters(const Terms& terms, size_t i, const std::vector<int>& arities);

}  // namespace fsee
