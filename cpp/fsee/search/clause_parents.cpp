#include "fsee/search/clause_parents.hpp"

#include <map>
#include <numeric>
#include <set>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/tsetlin/machine.hpp"

namespace fsee {
namespace {

struct Bit {
  int feature;
  Code value;
};

// One bit for each of a feature's commonest values; a binary feature needs only one.
std::vector<Bit> bits_of(const Table& table, int features) {
  std::vector<Bit> bits;
  for (int f = 0; f < features; ++f) {
    const Partition by_value(table.outcome(f));
    Subset groups = first_features(by_value.groups().size());
    std::ranges::stable_sort(groups, std::greater(), [&](int g) { return by_value.group_size(g); });
    groups.resize(groups.size() <= 2 ? 1 : std::min<size_t>(groups.size(), Table::kMaxNarrowArity));
    for (const int g : groups) bits.push_back({f, by_value.groups()[g].outcome});
  }
  return bits;
}

Clauses learn_clauses(const Table& table, const std::vector<Bit>& bits, std::span<const Row> rows,
                      std::uint64_t seed, int threads, const Watch* watch) {
  const Outcome outcome = table.outcome(static_cast<int>(table.features()) - 1);
  Samples samples(bits.size());
  std::vector<Code> labels;
  std::vector<std::uint8_t> sample(bits.size());
  for (const Row row : rows) {
    for (size_t b = 0; b < bits.size(); ++b) {
      sample[b] = static_cast<std::uint8_t>(table.row(row)[bits[b].feature] == bits[b].value);
    }
    samples.append(sample);
    labels.push_back(outcome.codes[row]);
  }
  const TsetlinSettings settings{.features = bits.size(),
                                 .clauses = 200,
                                 .threshold = 100,
                                 .specificity = 10,
                                 .prune_margin = 0.02,
                                 .prune_states = 200};
  constexpr double kMemoryBudget = 1U << 31;
  Machine machine(settings, outcome.classes, seed, kMemoryBudget);
  constexpr size_t kLessons = 300'000;
  const size_t epochs = std::min<size_t>(ceil_div(kLessons, rows.size()), 200);
  for (size_t epoch = 0; epoch < epochs && !stopped(watch); ++epoch) {
    machine.train_epoch(samples, labels, threads);
  }
  return machine.weighted_clauses().clauses;
}

// A feature, and the literals on other features that share a clause with it.
using Proposal = std::pair<int, std::vector<std::uint32_t>>;

std::set<Proposal> proposals_in(const Clauses& clauses, const std::vector<Bit>& bits) {
  std::set<Proposal> proposals;
  for (size_t c = 0; c < clauses.ends.size(); ++c) {
    for (const auto literal : clauses[c]) {
      Proposal proposal{bits[literal % bits.size()].feature, {}};
      for (const auto other : clauses[c]) {
        if (bits[other % bits.size()].feature != proposal.first) proposal.second.push_back(other);
      }
      proposals.insert(std::move(proposal));
    }
  }
  return proposals;
}

void verify(const Table& table, const std::vector<Bit>& bits, const std::set<Proposal>& proposals,
            std::span<const Row> held_out, double alpha, std::map<int, Link>& verified) {
  const int target = static_cast<int>(table.features()) - 1;
  const double bar = std::log(alpha / static_cast<double>(proposals.size()));
  std::vector<int> rivals = first_features(target);
  for (const auto& [feature, literals] : proposals) {
    if (verified.contains(feature)) continue;
    checkpoint();
    std::vector<Row> rows(held_out.begin(), held_out.end());
    Subset context;
    for (const auto literal : literals) {
      const Bit bit = bits[literal % bits.size()];
      const auto column = table.column(bit.feature);
      std::erase_if(rows,
                    [&](Row r) { return (column[r] == bit.value) != (literal < bits.size()); });
      context = joined(context, {bit.feature});
    }
    const Partition in_context(table.outcome(target), rows);
    const Significance test = significance(table, in_context, {feature});
    if (test.log_p > bar) continue;
    const auto rival = std::ranges::find_if(rivals, [&, f = feature](int other) {
      return other != f && significance(table, in_context.given(table, {other}), {f}).log_p > bar;
    });
    if (rival == rivals.end()) {
      verified[feature] = Link::of({feature}, test, Test::kInContext);
      verified[feature].given = context;
    } else {
      std::rotate(rivals.begin(), rival, rival + 1);  // it will likely win the next time too
    }
  }
}

}  // namespace

std::vector<Link> propose_and_verify(const Table& table, double alpha, std::uint64_t seed,
                                     int threads, const Watch* watch) {
  const int target = static_cast<int>(table.features()) - 1;
  if (target == 0 || table.arity(target) < 2 || table.rows() < 2) return {};
  require(target <= kMostProposedFeatures, "clauses take at most 2,000 features");
  const auto bits = bits_of(table, target);
  std::vector<Row> rows(table.rows());
  std::iota(rows.begin(), rows.end(), 0);
  const std::array halves{std::span(rows).first(rows.size() / 2),
                          std::span(rows).subspan(rows.size() / 2)};
  std::map<int, Link> verified;
  for (const size_t half : {0, 1}) {
    const Clauses clauses = learn_clauses(table, bits, halves[half], seed + half, threads, watch);
    verify(table, bits, proposals_in(clauses, bits), halves[1 - half], alpha / 2, verified);
  }
  std::vector<Link> all;
  all.reserve(verified.size());
  for (auto& [feature, found] : verified) all.push_back(std::move(found));
  return all;
}

}  // namespace fsee
