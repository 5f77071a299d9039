// A term is a few columns, each with a shape. Its basis is every product of one function from each.
#pragma once

#include <compare>

#include "fsee/terms/variable.hpp"

namespace fsee {

struct ShapedFeature {
  int feature;
  Shape shape;  // resolved

  auto operator<=>(const ShapedFeature&) const = default;
};

using Term = std::vector<ShapedFeature>;  // by feature
using Sum = std::vector<Term>;

Term term_of(const Variables& variables, Subset features, Shape shape);
Subset features_of(const Term& term);
Subset features_of(const Sum& sum);
// The number of basis functions of one term, without its parts.
size_t width(const Variables& variables, const Term& term);
size_t width(const Variables& variables, const Sum& sum);

// The terms on each subset of a term's features, smallest first. A sum holds all its terms' parts.
Sum parts_of(const Term& term);
// The parts of `term` that `sum` cannot already express.
Sum new_parts(const Sum& sum, const Term& term);
// `sum` plus the term's new parts, less any terms that a new part contains.
Sum with(Sum sum, const Term& term);
Sum without(Sum sum, int feature);

}  // namespace fsee
