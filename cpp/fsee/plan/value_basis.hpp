// Chooses the basis functions whose weighted sum approximates a state's value.
#pragma once

#include "fsee/model/learned_mdp.hpp"

namespace fsee {

// A basis function that is 1 in states where `feature` equals `value`, and 0 elsewhere.
struct Indicator {
  // A special `value`: the basis function is then the feature's code / arity, not 0 or 1.
  static constexpr Code kLevel = kMaxArity;

  int feature;
  Code value;

  auto operator<=>(const Indicator&) const = default;
};

// A product of indicators of distinct features, sorted by feature. Next values are independent, so
// its expectation is the product of the indicators' expectations.
using Monomial = std::vector<Indicator>;

// The basis has the constant, and an indicator of each value seen except each feature's commonest.
// Then, as room allows, products within each table of the reward or termination, and of each
// feature with a parent. Many-valued features are often quantities, such as stocks along a supply
// chain, so each one's scaled code (`kLevel`) is also multiplied by each many-valued ancestor's.
std::vector<Monomial> value_basis(LearnedMdp& model);

// A hash of the monomial, by which its fitted weight carries over to another basis.
std::uint64_t key_of(const Monomial& monomial);

}  // namespace fsee
