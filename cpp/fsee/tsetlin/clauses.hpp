// Conjunctions of literals, evaluated on 256 samples an instruction.
#pragma once

#include "fsee/data/table.hpp"
#include "fsee/tsetlin/samples.hpp"

namespace fsee {

struct Clauses {
  std::vector<std::uint32_t> literals;  // of all the clauses, end to end
  std::vector<std::uint32_t> ends;

  // `include` has one byte for each clause and literal.
  static Clauses from_mask(std::span<const std::uint8_t> include, size_t literals);

  std::span<const std::uint32_t> operator[](size_t clause) const {
    const size_t first = clause == 0 ? 0 : ends[clause - 1];
    return std::span(literals).subspan(first, ends[clause] - first);
  }
};

// Clauses that vote for their class, or against it if the weight is negative.
struct Ballot {
  Clauses clauses;
  std::vector<Code> classes;  // ascending
  std::vector<std::int32_t> weights;
};

// out[sample * clauses + clause] gets whether the clause holds. An empty clause does.
void evaluate(const Clauses& clauses, const Samples& samples, std::span<bool> out);

// For each clause and class, the samples of that class on which the clause holds.
std::vector<std::int64_t> count_matches(const Clauses& clauses, const Samples& samples,
                                        Outcome outcome);

// out[sample * classes + class] gets the sum of the weights of the class's clauses that hold.
void class_sums(const Ballot& ballot, const Samples& samples, size_t classes, int threads,
                std::span<std::int64_t> out);

}  // namespace fsee
