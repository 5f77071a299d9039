// The small terms whose weighted sum stands for the value of a state.
#pragma once

#include "fsee/model/learned_mdp.hpp"

namespace fsee {

// 1 where a feature has a value, and 0 elsewhere.
struct Indicator {
  // In place of a value: the feature's own, scaled from 0 to 1.
  static constexpr Code kLevel = kMaxArity;

  int feature;
  Code value;

  auto operator<=>(const Indicator&) const = default;
};

// A product of indicators of different features, by feature. Next values are independent, so its
// expectation is the product of their chances.
using Monomial = std::vector<Indicator>;

// The constant, and each value that the log has seen, but for a feature's commonest. Then, as room
// allows, the products within each table of the reward or of termination, and those of each feature
// with one of its parents. Features of many values are often amounts that add up, as along a
// pipeline, so each is also multiplied, as a level, by each such ancestor.
std::vector<Monomial> value_basis(LearnedMdp& model);

// A hash, by which a weight carries over to another basis.
std::uint64_t key_of(const Monomial& monomial);

}  // namespace fsee
