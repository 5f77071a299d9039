#include "fsee/fuzzy/clauses.hpp"

#include <algorithm>

#include "fsee/base/parallel.hpp"
#include "fsee/fuzzy/constants.hpp"

namespace fsee {

FuzzyClauses::Votes::Votes(const FuzzyClauses& clauses)
    : set_features(clauses.features() + kWordBits),
      failures(clauses.size()),
      outputs(clauses.size()),
      sums(clauses.classes()) {}

void FuzzyClauses::require_valid() const {
  require(size() > 0 && size() <= kMostClauses && size() % kClauseChunk == 0,
          "the clauses must be a multiple of 512, up to 8,192");
  require(tolerance >= 1 && tolerance <= kMostTolerance, "the tolerance must be from 1 to 16");
  require(changes.size() % size() == 0 && weights.size() % size() == 0 && classes() >= 2,
          "each clause needs its literals and its weights");
  require(std::ranges::all_of(weights, [](int weight) { return std::abs(weight) <= kMostWeight; }),
          "a clause's weight is too large");
}

void FuzzyClauses::evaluate(std::span<const Word> sample, Votes& votes) const {
  const Kernels& kernel = kernels();
  kernel.add_failures({base.data(), changes.data(), size()}, sample, votes.set_features.data(),
                      votes.failures.data());
  kernel.fuzzy_votes(votes.failures, tolerance, weights.data(), votes.outputs.data(), votes.sums);
}

void FuzzyClauses::class_sums(const Samples& samples, int threads, std::span<double> out) const {
  using fuzzy::kSamplesATask;
  require(samples.features() == features(), "the samples do not have the clauses' bits");
  parallel_for(ceil_div(samples.size(), kSamplesATask), threads, [&](size_t task, int) {
    Votes votes(*this);
    for (size_t i = task * kSamplesATask; i < std::min(samples.size(), (task + 1) * kSamplesATask);
         ++i) {
      evaluate(samples.row(i), votes);
      std::ranges::copy(votes.sums, &out[i * classes()]);
    }
  });
}

}  // namespace fsee
