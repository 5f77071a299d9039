#include "fsee/tsetlin/machine.hpp"

#include <numeric>

#include "fsee/base/parallel.hpp"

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

void Machine::train_epoch(const Samples& samples, std::span<const Code> labels, int threads) {
  require(samples.features() == features(), "the samples do not have the machine's bits");
  require_outcome({labels, static_cast<int>(classes())}, samples.size());
  Random random(seed_, epochs_++);
  std::vector<Row> order(samples.size());
  std::iota(order.begin(), order.end(), 0);
  random.shuffle(std::span(order));
  std::vector<std::vector<Row>> samples_of(classes());
  for (const Row sample : order) {
    samples_of[labels[sample]].push_back(sample);
    samples_of[(labels[sample] + 1 + random.below(classes() - 1)) % classes()].push_back(sample);
  }
  const ChancePool forgetting(1 / settings_.specificity, features(), random);
  const std::uint64_t epoch_seed = random.bits();
  const bool slow = settings_.clauses * features() > tsetlin::kSlowSampleBits;
  parallel_for(classes(), threads, [&](size_t k, int) {
    Random own(epoch_seed, k);
    const auto& rows = samples_of[k];
    banks_[k].begin_epoch();
    for (size_t i = 0; i < rows.size(); ++i) {
      if (i % tsetlin::kSamplesACheck == 0 || slow) checkpoint();
      if (i + 2 < rows.size()) {
        const auto ahead = samples.row(rows[i + 2]);
        __builtin_prefetch(&ahead.front());
        __builtin_prefetch(&ahead.back());
      }
      banks_[k].learn(samples.row(rows[i]), labels[rows[i]] == k, forgetting, own);
    }
  });
}

WeightedClauses Machine::weighted_clauses() const {
  WeightedClauses weighted;
  for (size_t k = 0; k < classes(); ++k) banks_[k].add_to(weighted, static_cast<Code>(k));
  return weighted;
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
