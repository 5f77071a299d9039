// Main effects and interactions. A term's basis is every product of one function from each column.
#pragma once

#include <compare>

#include "fsee/terms/variable.hpp"

namespace fsee {

struct ShapedFeature {
  int feature;
  Shape shape;  // in the canonical form that `Variable::resolve` gives

  auto operator<=>(const ShapedFeature&) const = default;
};

using Term = std::vector<ShapedFeature>;  // sorted by feature number
using Sum = std::vector<Term>;

Term term_of(const Variables& variables, Subset features, Shape shape);
Subset features_of(const Term& term);
Subset features_of(const Sum& sum);
// The number of basis functions of one term, without its lower-order terms.
size_t width(const Variables& variables, const Term& term);
size_t width(const Variables& variables, const Sum& sum);

// A term's lower-order terms, smallest first, then the term. A model with a term has all of these.
Sum parts_of(const Term& term);
// The terms, among `term` and its lower-order terms, that the model `sum` does not already span.
Sum new_parts(const Sum& sum, const Term& term);
// The model `sum` plus `term` and its lower-order terms, less old terms that the new ones span.
Sum with(Sum sum, const Term& term);
Sum without(Sum sum, int feature);

}  // namespace fsee
