#include "fsee/tsetlin/clauses.hpp"

#include <algorithm>

#include "fsee/base/parallel.hpp"
#include "fsee/bits/bitset.hpp"

namespace fsee {
namespace {

// Calls use(first sample, samples, holds) for each 256 samples, with a block for each clause.
template <class Use>
void for_each_slice(const Clauses& clauses, const Samples& samples, int threads, Use use) {
  require(std::ranges::is_sorted(clauses.ends) &&
              (clauses.ends.empty() || clauses.ends.back() == clauses.literals.size()),
          "the clauses' ends do not match their literals");
  require(
      std::ranges::all_of(clauses.literals, [&](size_t l) { return l < 2 * samples.features(); }),
      "a clause has a literal that the samples lack");
  const size_t slices = ceil_div(samples.size(), kBlockBits);
  std::vector<std::array<std::vector<Block>, 2>> scratch(worker_count(slices, threads));
  parallel_for(slices, threads, [&](size_t slice, int worker) {
    auto& [bits, holds] = scratch[worker];
    const size_t first = slice * kBlockBits;
    samples.slice(first, bits);
    holds.resize(clauses.ends.size());
    kernels().conjoin(bits.data(), clauses.literals.data(), clauses.ends, holds.data());
    use(first, std::min(kBlockBits, samples.size() - first), std::span<const Block>(holds));
  });
}

}  // namespace

Clauses Clauses::from_mask(std::span<const std::uint8_t> include, size_t literals) {
  Clauses clauses;
  for (size_t start = 0; start < include.size(); start += literals) {
    for (std::uint32_t l = 0; l < literals; ++l) {
      if (include[start + l] != 0) clauses.literals.push_back(l);
    }
    clauses.ends.push_back(static_cast<std::uint32_t>(clauses.literals.size()));
  }
  return clauses;
}

void evaluate(const Clauses& clauses, const Samples& samples, std::span<bool> out) {
  for_each_slice(clauses, samples, 1, [&](size_t first, size_t count, auto holds) {
    for (size_t i = 0; i < count; ++i) {
      for (size_t c = 0; c < holds.size(); ++c) {
        out[(first + i) * holds.size() + c] = bit_at(&holds[c], i);
      }
    }
  });
}

std::vector<std::int64_t> count_matches(const Clauses& clauses, const Samples& samples,
                                        Outcome outcome) {
  require_outcome(outcome, samples.size());
  std::vector<std::int64_t> counts(clauses.ends.size() * outcome.classes);
  for_each_slice(clauses, samples, 1, [&](size_t first, size_t count, auto holds) {
    for (size_t c = 0; c < holds.size(); ++c) {
      for_each_bit(holds.subspan(c, 1), [&](size_t i) {
        if (i < count) ++counts[c * outcome.classes + outcome.codes[first + i]];
      });
    }
  });
  return counts;
}

void class_sums(const Ballot& ballot, const Samples& samples, size_t classes, int threads,
                std::span<std::int64_t> out) {
  for_each_slice(ballot.clauses, samples, threads, [&](size_t first, size_t count, auto holds) {
    size_t from = 0;
    for (size_t k = 0; k < classes; ++k) {
      const size_t to = std::ranges::upper_bound(ballot.classes, k) - ballot.classes.begin();
      std::array<Block, kWordBits> sums{};
      kernels().vote(holds.data() + from, std::span(ballot.weights).subspan(from, to - from),
                     sums.data());
      for (size_t i = 0; i < count; ++i) {
        out[(first + i) * classes + k] =
            static_cast<std::int32_t>(sums[i % kWordBits].lane[i / kWordBits]);
      }
      from = to;
    }
  });
}

}  // namespace fsee
