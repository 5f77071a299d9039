// Learns fuzzy clauses, with a Tsetlin automaton for each literal of each.
#pragma once

#include "fsee/base/random.hpp"
#include "fsee/fuzzy/clauses.hpp"
#include "fsee/tsetlin/examples.hpp"

namespace fsee {

struct FuzzySettings {
  size_t clauses;
  int tolerance;
  int threshold;  // the lead over its rival at which a sample stops teaching
};

FuzzySettings default_fuzzy_settings(size_t bits, size_t clauses);

class FuzzyMachine {
 public:
  FuzzyMachine(size_t features, size_t classes, const FuzzySettings& settings, std::uint64_t seed,
               double memory_budget);

  // Each sample trains its class against the rival: the best of the other classes.
  void train_epoch(const Samples& samples, const Examples& examples);

  // Each weight is its mean over the later samples, since the weights wander.
  FuzzyClauses clauses() const;

 private:
  // Returns the lead of the sample's class over the rival.
  std::int64_t learn(std::span<const Word> sample, Code label, float firing_chance);
  void set_truth(std::span<const Word> sample);
  void step(size_t clause, const AutomataSteps& steps);
  void note_weights();

  FuzzySettings settings_;
  Random random_;
  int epochs_ = 0;
  FuzzyClauses clauses_;
  FuzzyClauses::Votes votes_;

  size_t half_;                    // literal f is feature f, and `half_ + f` its negation
  Aligned<std::int8_t> automata_;  // by clause, then literal; from 0 up, it is included
  std::vector<int> literals_;      // how many each clause includes
  Aligned<std::int8_t> truth_;  // masks of the true literals from 0, and of the false from `half_`
  std::vector<std::int8_t> forgetting_;
  std::vector<float> uniforms_;
  std::vector<Row> drawn_, crossed_;

  std::vector<std::uint8_t> rests_;  // the epochs that each sample sits out
  std::vector<float> mean_weights_;
  size_t lessons_ = 0;
};

}  // namespace fsee
