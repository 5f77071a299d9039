#include "fsee/tsetlin/clauses.hpp"

#include <algorithm>

#include "fsee/base/parallel.hpp"
#include "fsee/bits/bitset.hpp"

namespace fsee {
namespace {

void require_literals(const Clauses& clauses, size_t features) {
  require(std::ranges::is_sorted(clauses.ends) &&
              (clauses.ends.empty() ? 0 : clauses.ends.back()) == clauses.literals.size(),
          "the clauses' ends do not match their literals");
  require(std::ranges::all_of(clauses.literals, [&](size_t l) { return l < 2 * features; }),
          "a clause has a literal that the samples lack");
}

int overlap(const Block& a, const Block& b) {
  int count = 0;
  for (size_t j = 0; j < kLanes; j += 2) {
    const std::uint64_t high = a.lane[j + 1] & b.lane[j + 1];
    count += std::popcount(high << kWordBits | (a.lane[j] & b.lane[j]));
  }
  return count;
}

}  // namespace

void for_each_slice(const Clauses& clauses, const Samples& samples, int threads,
                    const UseSlice& use) {
  require_literals(clauses, samples.features());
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

void require_clauses(const WeightedClauses& weighted, size_t features, size_t classes) {
  require_literals(weighted.clauses, features);
  require(weighted.classes.size() == weighted.clauses.ends.size() &&
              weighted.weights.size() == weighted.classes.size(),
          "each clause needs a class and a weight");
  require(std::ranges::is_sorted(weighted.classes) &&
              (weighted.classes.empty() || weighted.classes.back() < classes),
          "the clauses' classes must be known, and in order");
}

void evaluate(const Clauses& clauses, const Samples& samples, std::span<bool> out) {
  for_each_slice(clauses, samples, 1, [&](size_t first, size_t count, auto holds) {
    for (size_t i = 0; i < count && (first + i) * holds.size() < out.size(); ++i) {
      for (size_t c = 0; c < holds.size(); ++c) {
        out[(first + i) * holds.size() + c] = bit_at(&holds[c], i);
      }
    }
  });
}

void mark_features(const Clauses& clauses, size_t features, std::span<bool> out) {
  std::ranges::fill(out, false);
  for (size_t c = 0; c < clauses.ends.size(); ++c) {
    for (const auto literal : clauses[c]) out[c * features + literal % features] = true;
  }
}

std::vector<double> clause_shares(const WeightedClauses& weighted, const Samples& samples,
                                  Outcome outcome) {
  require_outcome(outcome, samples.size());
  std::vector<double> shares(2 * weighted.classes.size());
  std::vector<Block> of_class(outcome.classes);  // the samples of each class, in one slice
  for_each_slice(weighted.clauses, samples, 1, [&](size_t first, size_t count, auto holds) {
    const auto labels = outcome.codes.subspan(first, count);
    Block real;
    for (size_t i = 0; i < count; ++i) {
      flip_bit(&real, i);
      flip_bit(&of_class[labels[i]], i);
    }
    for (size_t c = 0; c < holds.size(); ++c) {
      shares[2 * c] += overlap(holds[c], real);
      shares[2 * c + 1] += overlap(holds[c], of_class[weighted.classes[c]]);
    }
    for (const Code label : labels) of_class[label] = {};
  });
  for (size_t c = 0; c < shares.size(); c += 2) {
    shares[c + 1] /= std::max(shares[c], 1.0);
    shares[c] /= std::max(static_cast<double>(samples.size()), 1.0);
  }
  return shares;
}

std::vector<double> bit_shares(const Samples& samples) {
  std::vector<double> shares(samples.features());
  std::vector<Block> bits;
  for (size_t first = 0; first < samples.size(); first += kBlockBits) {
    checkpoint();
    samples.slice(first, bits);
    for (size_t f = 0; f < shares.size(); ++f) shares[f] += overlap(bits[f], bits[f]);
  }
  for (double& share : shares) share /= std::max(static_cast<double>(samples.size()), 1.0);
  return shares;
}

void class_sums(const WeightedClauses& weighted, const Samples& samples, size_t classes,
                int threads, std::span<std::int64_t> out) {
  for_each_slice(weighted.clauses, samples, threads, [&](size_t first, size_t count, auto holds) {
    size_t from = 0;
    for (size_t k = 0; k < classes; ++k) {
      const size_t to = std::ranges::upper_bound(weighted.classes, k) - weighted.classes.begin();
      std::array<Block, kWordBits> sums{};
      kernels().vote(holds.data() + from, std::span(weighted.weights).subspan(from, to - from),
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
