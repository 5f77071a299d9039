// Evaluates fuzzy clauses, after the Fuzzy-Pattern Tsetlin Machine of Tsetlin.jl. A clause outputs
// max(0, tolerance - its false literals). All classes share the clauses, with separate weights.
#pragma once

#include "fsee/base/aligned.hpp"
#include "fsee/tsetlin/samples.hpp"

namespace fsee {

struct FuzzyClauses {
  static constexpr size_t kMostClauses = 8'192;
  static constexpr int kMostTolerance = 16;

  // One sample's evaluation, and its scratch space.
  struct Votes {
    explicit Votes(const FuzzyClauses& clauses);
    std::vector<Row> set_features;
    Aligned<std::uint8_t> failures;
    Aligned<std::int16_t> outputs;
    std::vector<std::int32_t> sums;  // the weighted votes for each class
  };

  size_t size() const { return base.size(); }
  size_t features() const { return changes.size() / size(); }
  size_t classes() const { return weights.size() / size(); }
  void require_valid() const;

  void evaluate(std::span<const Word> sample, Votes& votes) const;
  // out[sample * classes() + class] gets the weighted sum of the clauses' outputs.
  void class_sums(const Samples& samples, int threads, std::span<double> out) const;

  int tolerance = 1;
  Aligned<std::uint8_t> base, changes;  // false literals = base + the changes of the set features
  Aligned<std::int16_t> weights;        // by class, then clause
};

}  // namespace fsee
