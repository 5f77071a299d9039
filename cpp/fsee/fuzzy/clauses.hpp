// A pool of fuzzy clauses that all classes share. A clause outputs max(0, tolerance - false
// literals), and has a weight for each class. The idea of counting false literals is that of the
// Fuzzy-Pattern Tsetlin Machine in Tsetlin.jl.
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
  Aligned<std::uint8_t> base, changes;  // count each clause's false literals; see `FailureTable`
  Aligned<std::int16_t> weights;        // by class, then clause
};

}  // namespace fsee
