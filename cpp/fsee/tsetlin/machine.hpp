// The weighted multi-class Tsetlin machine.
#pragma once

#include "fsee/tsetlin/bank.hpp"

namespace fsee {

class Machine {
 public:
  // By class, clause and literal. `cs_ia` is empty without CS-IA.
  struct State {
    std::vector<std::uint8_t> automata;
    std::vector<CsIa::State> cs_ia;
    std::vector<std::int32_t> weights;
    std::uint64_t epochs = 0;
  };

  Machine(const TsetlinSettings& settings, size_t classes, std::uint64_t seed,
          double memory_budget);

  // Each sample teaches its own class and one other. Classes learn independently, each from its
  // own random stream, so the result does not depend on the threads.
  void train_epoch(const Samples& samples, std::span<const Code> labels, int threads);

  WeightedClauses weighted_clauses() const;
  size_t classes() const { return banks_.size(); }
  size_t features() const { return settings_.features; }

  State state() const;
  void restore(const State& state);

 private:
  TsetlinSettings settings_;
  std::uint64_t seed_;
  std::uint64_t epochs_ = 0;
  std::vector<Bank> banks_;
};

}  // namespace fsee
