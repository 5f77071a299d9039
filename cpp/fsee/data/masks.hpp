// Which choices an environment allowed at each step. A choice is an action or, if actions have
// parts, one value of one part.
#pragma once

#include <map>
#include <span>
#include <string>

#include "fsee/base/types.hpp"

namespace fsee {

using Mask = std::vector<std::uint8_t>;  // 1 for each allowed action, or value of an action's part

// Sets the values of forbidden actions to minus infinity. An empty mask forbids none.
void apply_mask(const Mask& mask, std::span<double> values);

// The action mask of each step. Each distinct mask is stored once, since there are seldom many.
class Masks {
 public:
  static constexpr std::int32_t kUnknown = -1;

  // `parts` gives the number of values of each part; an action without parts is one part.
  explicit Masks(std::vector<int> parts);

  const std::vector<int>& parts() const { return parts_; }
  size_t choices() const { return firsts_.back(); }
  size_t choice(size_t part, Code value) const { return firsts_[part] + value; }
  // Throws unless `mask` is `choices()` 0s and 1s, and allows some value of each action component.
  void validate(std::span<const std::uint8_t> mask) const;

  void set(size_t step, std::span<const std::uint8_t> mask);
  // The action mask of a step, or an empty span if none was set.
  std::span<const std::uint8_t> at(size_t step) const;

  const std::vector<Mask>& patterns() const { return patterns_; }
  // For each step up to the last with a mask, its place in `patterns`, or `kUnknown`.
  const std::vector<std::int32_t>& places() const { return places_; }

 private:
  std::vector<int> parts_;
  std::vector<size_t> firsts_{0};
  std::vector<Mask> patterns_;
  std::map<std::string, std::int32_t> place_of_;  // a mask's index in `patterns_`
  std::vector<std::int32_t> places_;
};

}  // namespace fsee
