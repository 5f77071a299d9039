// The terms of a sum of small tables, and the ways to make that sum larger or smaller.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee {

using Terms = std::vector<Subset>;  // sorted, each a set of columns; none contains another

// Adds `term`, and drops the terms that lie within it.
Terms with(Terms terms, const Subset& term);
inline Subset columns_of(const Terms& terms) { return sorted_distinct(concatenated(terms)); }

// Simplifies a sum: replaces `term` by one sub-term for each `omitted` column, lacking that column.
struct Reduction {
  Subset term, omitted;

  Terms applied(Terms terms) const;
};

// Each term's simplifications: drop it, drop a column, or split it into all sub-terms one smaller.
std::vector<Reduction> reductions_of(const Terms& terms);

// The free parameters that terms[i] adds to a constant and the terms before it, with which it
// shares its lower-order parts. Every cell is taken to hold rows.
double added_parameters(const Terms& terms, size_t i, const std::vector<int>& arities);

}  // namespace fsee
