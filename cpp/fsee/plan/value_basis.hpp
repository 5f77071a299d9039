// Chooses the basis functions whose weighted sum approximates a state's value.
#pragma once

#include "fsee/model/learned_mdp.hpp"

namespace fsee {

// 1 where a feature has a value, and 0 elsewhere.
struct Indicator {
  // As `value`, this stands for the feature's code divided by its arity, in place of 0 or 1.
  static constexpr Code kLevel = kMaxArity;

  int feature;
  Code value;

  auto operator<=>(const Indicator&) const = default;
};

// A product of indicators of distinct features, sorted by feature. Next values are independent, so
// its expectation is the product of the indicators' expectations.
using Monomial = std::vector<Indicator>;

// The constant, and an indicator of each value seen but each feature's commonest. Then, as room
// allows, the products within each table of the reward or termination, and of each feature with a
// parent. Features of many values are often amounts that add up, as along a pipeline, so the level
// of each is also multiplied by the level of each many-valued ancestor.
std::vector<Monomial> value_basis(LearnedMdp& model);

// A hash, by which a weight carries over to another basis.
std::uint64_t key_of(const Monomial& monomial);

}  // namespace fsee
