#include "fsee/tsetlin/machine.hpp"

#include "fsee/base/parallel.hpp"
#include "fsee/tsetlin/examples.hpp"

namespace fsee {

Machine::Machine(const TsetlinSettings& settings, size_t classes, std::uint64_t seed,
                 double memory_budget)
    : settings_(settings), seed_(seed) {
  require(settings.features >= 1 && settings.features <= kMaxFeatures,
          "a machine needs from 1 to 1,000,000 bits");
  require(classes >= 2 && classes <= kMaxArity, "a machine needs from 2 to 65,535 classes");
  require(settings.clauses >= 2 && settings.clauses <= 1'000'000 && settings.clauses % 2 == 0,
          "the clauses of a class must be an even number from 2 to 1,000,000");
  require(settings.threshold >= 1, "the threshold must be at least 1");
  require(settings.specificity >= 1 && settings.specificity <= 1e9,
          "the specificity must be from 1 to 1e9");
  require(settings.prune_margin >= 0 && settings.prune_margin < 1,
          "the pruning margin must be from 0 to below 1");
  require(settings.prune_states >= 2 && settings.prune_states <= CsIa::kMostStates &&
              settings.prune_states % 2 == 0,
          "the pruning states must be an even number from 2 to 32,766");
  require_memory(Bank::bytes(settings) * static_cast<double>(classes), memory_budget,
                 "the automata");
  banks_.reserve(classes);
  for (size_t k = 0; k < classes; ++k) banks_.emplace_back(settings);
}

void Machine::train_epoch(const Samples& samples, std::span<const Code> labels,
                          const EpochSettings& epoch) {
  const auto weights = epoch.weights;
  require(samples.features() == features(), "the samples do not have the machine's bits");
  require_outcome({labels, static_cast<int>(classes())}, samples.size());
  if (!weights.empty()) require_weights(weights, samples.size());
  Random random(seed_, epochs_++);
  std::vector<std::vector<Row>> samples_of(classes());
  for (const Row sample : rows_to_show(samples.size(), weights, random)) {
    samples_of[labels[sample]].push_back(sample);
    samples_of[(labels[sample] + 1 + random.below(classes() - 1)) % classes()].push_back(sample);
  }
  ChancePool forgetting(1 / settings_.specificity, features(), random);
  const std::uint64_t epoch_seed = random.bits();
  const Chances chances{std::move(forgetting), {settings_.prune_margin, features(), random}};
  parallel_for(classes(), epoch.threads, [&](size_t k, int) {
    train_bank(k, samples, labels, samples_of[k], chances, epoch.averages, Random(epoch_seed, k));
  });
}

void Machine::train_bank(size_t label, const Samples& samples, std::span<const Code> labels,
                         std::span<const Row> rows, const Chances& chances, bool averages,
                         Random random) {
  using namespace tsetlin;
  Bank& bank = banks_[label];
  bank.begin_epoch();
  const bool slow = settings_.clauses * features() > kSlowSampleBits;
  const size_t averaged = averages ? std::min(rows.size() / 2, kAveragedSamples) : 0;
  // Up to 256 features counting is cheap, so pruning uses short batches and counts every sample.
  const size_t parts =
      ceil_div(rows.size(), features() <= kBlockBits ? kCountedSamples : kSamplesAVerdict);
  for (size_t part = 0; part < parts; ++part) {
    const size_t first = rows.size() * part / parts;
    const size_t last = rows.size() * (part + 1) / parts;
    for (size_t i = first; i < last; ++i) {
      if (i % kSamplesACheck == 0 || slow) checkpoint();
      if (i + 2 < rows.size()) {
        const auto ahead = samples.row(rows[i + 2]);
        __builtin_prefetch(&ahead.front());
        __builtin_prefetch(&ahead.back());
      }
      bank.learn(samples.row(rows[i]), labels[rows[i]] == label, chances, random);
      if (rows.size() - i <= averaged && i % kSamplesACheck == 0) bank.note_weights();
    }
    if (settings_.prune_margin == 0 || settings_.judge != Judge::kCounted) continue;
    const size_t counted = std::min(last - first, kCountedSamples);
    std::array<std::vector<Row>, 2> by_membership;
    for (const Row row : rows.subspan(last - counted, counted))
      by_membership[labels[row] == label ? 1 : 0].push_back(row);
    bank.judge_counts(samples, by_membership[1], by_membership[0], last - first, rows.size());
  }
  bank.end_epoch();
}

void Machine::start_from(const WeightedClauses& seeds) {
  require_clauses(seeds, features(), classes());
  std::vector<std::array<size_t, 2>> next(classes(), {0, 1});  // next free clause: for, against
  for (size_t seed = 0; seed < seeds.weights.size(); ++seed) {
    size_t& clause = next[seeds.classes[seed]][seeds.weights[seed] > 0 ? 0 : 1];
    if (clause >= settings_.clauses / 2) continue;
    banks_[seeds.classes[seed]].include(clause, seeds.clauses[seed]);
    clause += 2;
  }
}

WeightedClauses Machine::weighted_clauses() const {
  WeightedClauses weighted;
  for (size_t k = 0; k < classes(); ++k) banks_[k].add_to(weighted, static_cast<Code>(k));
  return weighted;
}

std::vector<double> Machine::biases() const {
  return mapped(banks_, [](const Bank& bank) { return static_cast<double>(bank.bias()); });
}

Machine::State Machine::state() const {
  const size_t each = settings_.clauses * 2 * features();
  const size_t cs_ia_each = settings_.prune_margin > 0 ? each : 0;
  State state{std::vector<std::uint8_t>(classes() * each),
              std::vector<CsIa::State>(classes() * cs_ia_each),
              std::vector<std::int32_t>(classes() * settings_.clauses), epochs_};
  for (size_t k = 0; k < classes(); ++k) {
    banks_[k].save(&state.automata[k * each], state.cs_ia.data() + k * cs_ia_each,
                   &state.weights[k * settings_.clauses]);
  }
  return state;
}

void Machine::restore(const State& state) {
  const size_t each = settings_.clauses * 2 * features();
  const size_t cs_ia_each = settings_.prune_margin > 0 ? each : 0;
  require(state.automata.size() == classes() * each &&
              state.cs_ia.size() == classes() * cs_ia_each &&
              state.weights.size() == classes() * settings_.clauses,
          "the state is that of a machine of another size");
  for (size_t k = 0; k < classes(); ++k) {
    banks_[k].restore(&state.automata[k * each], state.cs_ia.data() + k * cs_ia_each,
                      &state.weights[k * settings_.clauses]);
  }
  epochs_ = state.epochs;
}

}  // namespace fsee
