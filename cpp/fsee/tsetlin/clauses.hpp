// Conjunctions of literals, evaluated on 256 samples per instruction.
#pragma once

#include <functional>

#include "fsee/data/table.hpp"
#include "fsee/tsetlin/samples.hpp"

namespace fsee {

using Literals = std::vector<std::uint32_t>;  // f for feature f, features + f for its negation

struct Clauses {
  std::vector<std::uint32_t> literals;  // of all the clauses, end to end
  std::vector<std::uint32_t> ends;

  // `include[clause * literals + literal]` is nonzero where the clause includes the literal.
  static Clauses from_mask(std::span<const std::uint8_t> include, size_t literals);

  std::span<const std::uint32_t> operator[](size_t clause) const {
    const size_t first = clause == 0 ? 0 : ends[clause - 1];
    return std::span(literals).subspan(first, ends[clause] - first);
  }
};

// Clauses that vote for their class, or against it if the weight is negative.
struct WeightedClauses {
  Clauses clauses;
  std::vector<Code> classes;  // ascending
  std::vector<std::int32_t> weights;

  void add(std::span<const std::uint32_t> literals, Code label, std::int32_t weight) {
    clauses.literals.insert(clauses.literals.end(), literals.begin(), literals.end());
    clauses.ends.push_back(static_cast<std::uint32_t>(clauses.literals.size()));
    classes.push_back(label);
    weights.push_back(weight);
  }
};

void require_clauses(const WeightedClauses& weighted, size_t features, size_t classes);

// Calls use(first, count, holds) per 256 samples. holds[c] marks the samples that satisfy clause c,
// in its first `count` bits.
using UseSlice = std::function<void(size_t first, size_t count, std::span<const Block> holds)>;
void for_each_slice(const Clauses& clauses, const Samples& samples, int threads,
                    const UseSlice& use);

// out[sample * clauses + clause] gets whether the clause holds, for as many samples as `out` has
// room for. An empty clause holds.
void evaluate(const Clauses& clauses, const Samples& samples, std::span<bool> out);

// out[clause * features + feature] gets whether the clause includes the feature or its negation.
void mark_features(const Clauses& clauses, size_t features, std::span<bool> out);

// Element 2c is clause c's coverage: the share of samples on which it holds. Element 2c + 1 is its
// precision: the share of covered samples in its class, or 0 if none is covered.
std::vector<double> clause_shares(const WeightedClauses& weighted, const Samples& samples,
                                  Outcome outcome);

// The share of the samples in which each feature is set.
std::vector<double> bit_shares(const Samples& samples);

// out[sample * classes + class] gets the sum of the weights of the class's clauses that hold.
void class_sums(const WeightedClauses& weighted, const Samples& samples, size_t classes,
                int threads, std::span<std::int64_t> out);

}  // namespace fsee
