// The weighted multi-class Tsetlin machine.
#pragma once

#include "fsee/tsetlin/bank.hpp"

namespace fsee {

struct EpochSettings {
  int threads = 1;
  std::span<const double> weights;  // each sample's relative frequency in the epoch; empty if equal
  // Whether each clause ends with its mean weight over the last samples. Under label noise, weights
  // wander by as much as a faint pattern is worth. The paper's machine does not average.
  bool averages = false;
};

class Machine {
 public:
  // The saved automata and weights, by class, clause and literal. `cs_ia` is empty without pruning.
  struct State {
    std::vector<std::uint8_t> automata;
    std::vector<CsIa::State> cs_ia;
    std::vector<std::int32_t> weights;
    std::uint64_t epochs = 0;
  };

  Machine(const TsetlinSettings& settings, size_t classes, std::uint64_t seed,
          double memory_budget);

  // Each sample trains its class and one random other. Classes learn independently, from separate
  // random streams, so the result does not depend on the threads.
  void train_epoch(const Samples& samples, std::span<const Code> labels,
                   const EpochSettings& epoch);

  // Starts up to half of each class's clauses from `seeds`. Only the weights' signs are read.
  void start_from(const WeightedClauses& seeds);

  WeightedClauses weighted_clauses() const;
  // For each class, the summed weight of its empty clauses, which always hold. Pruning makes many.
  std::vector<double> biases() const;
  size_t classes() const { return banks_.size(); }
  size_t features() const { return settings_.features; }

  State state() const;
  void restore(const State& state);

 private:
  void train_bank(size_t label, const Samples& samples, std::span<const Code> labels,
                  std::span<const Row> rows, const Chances& chances, bool averages, Random random);

  TsetlinSettings settings_;
  std::uint64_t seed_;
  std::uint64_t epochs_ = 0;
  std::vector<Bank> banks_;
};

}  // namespace fsee
