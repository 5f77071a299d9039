#include "fsee/tsetlin/proposals.hpp"

#include <set>

#include "fsee/data/observations.hpp"
#include "fsee/tsetlin/constants.hpp"
#include "fsee/tsetlin/machine.hpp"

namespace fsee {
namespace {

using namespace tsetlin;

// The machine's input bits: one for each of a feature's commonest values, or one if it is binary.
std::vector<Literal> bits_of(const Table& table, int features) {
  std::vector<Literal> bits;
  for (int f = 0; f < features; ++f) {
    Subset values = commonest_codes(table.column(f), kProposerValues);
    if (values.size() == 2) values.pop_back();
    for (const int value : values) bits.push_back({f, static_cast<Code>(value), false});
  }
  return bits;
}

Clauses learn_clauses(const Table& table, Outcome outcome, const std::vector<Literal>& bits,
                      std::span<const Row> rows, std::uint64_t seed, int threads,
                      const Watch* watch) {
  const TsetlinSettings settings{.features = bits.size(),
                                 .clauses = kProposerClauses,
                                 .threshold = kProposerThreshold,
                                 .specificity = kProposerSpecificity,
                                 .prune_margin = kProposerMargin,
                                 .prune_states = kProposerStates};
  Machine machine(settings, outcome.classes, seed, kProposerBytes);
  Samples samples(bits.size());
  const std::vector<Code> labels = gathered(outcome.codes, rows);
  std::vector<std::uint8_t> sample(bits.size());
  for (const Row row : rows) {
    for (size_t b = 0; b < bits.size(); ++b) {
      sample[b] = static_cast<std::uint8_t>(table.row(row)[bits[b].feature] == bits[b].value);
    }
    samples.append(sample);
  }
  const size_t epochs = std::min(ceil_div(kProposerSamples, rows.size()), kProposerEpochs);
  for (size_t epoch = 0; epoch < epochs && !stopped(watch); ++epoch) {
    machine.train_epoch(samples, labels, {threads});
  }
  return machine.weighted_clauses().clauses;
}

std::vector<Proposal> proposals_in(const Clauses& clauses, const std::vector<Literal>& bits) {
  const auto literal = [&](size_t l) {
    const Literal bit = bits[l % bits.size()];
    return Literal{bit.feature, bit.value, l >= bits.size()};
  };
  std::set<std::pair<int, std::vector<std::uint32_t>>> distinct;
  for (size_t c = 0; c < clauses.ends.size(); ++c) {
    for (const auto included : clauses[c]) {
      const int feature = literal(included).feature;
      std::vector<std::uint32_t> rest(clauses[c].begin(), clauses[c].end());
      std::erase_if(rest, [&](size_t l) { return literal(l).feature == feature; });
      distinct.emplace(feature, std::move(rest));
    }
  }
  return mapped(distinct, [&](const auto& claim) {
    return Proposal{claim.first, mapped(claim.second, literal)};
  });
}

}  // namespace

std::vector<Proposal> propose_parents(const Table& table, std::span<const Row> rows,
                                      std::uint64_t seed, int threads, const Watch* watch) {
  const int target = static_cast<int>(table.features()) - 1;
  if (target == 0 || table.arity(target) < 2 || rows.empty()) return {};
  const auto bits = bits_of(table, target);
  return proposals_in(learn_clauses(table, table.outcome(target), bits, rows, seed, threads, watch),
                      bits);
}

}  // namespace fsee
