// Learns fuzzy clauses, with a Tsetlin automaton for each literal of each clause.
#pragma once

#include "fsee/base/random.hpp"
#include "fsee/fuzzy/clauses.hpp"
#include "fsee/tsetlin/examples.hpp"

namespace fsee {

struct FuzzySettings {
  size_t clauses;
  int tolerance;
  int threshold;  // the vote margin over the best wrong class at which a sample gives no feedback
};

FuzzySettings default_fuzzy_settings(size_t bits, size_t clauses);

class FuzzyMachine {
 public:
  FuzzyMachine(size_t features, size_t classes, const FuzzySettings& settings, std::uint64_t seed,
               double memory_budget);

  // Each sample trains its class against the highest-scoring other class.
  void train_epoch(const Samples& samples, const Examples& examples);

  // The learned clauses, with each weight averaged over recent updates, since the weights wander.
  FuzzyClauses clauses() const;

 private:
  // Learns from one sample. Returns the vote margin of `label` over the best other class.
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
  Aligned<std::int8_t> automata_;  // by clause, then literal; a state >= 0 includes the literal
  std::vector<int> literals_;      // the number of literals that each clause includes
  Aligned<std::int8_t> truth_;     // byte masks: true literals at offset 0, false ones at `half_`
  std::vector<std::int8_t> forgetting_;
  std::vector<float> uniforms_;
  std::vector<Row> drawn_, crossed_;

  std::vector<std::uint8_t> rests_;  // for each sample, how many more epochs it skips
  std::vector<float> mean_weights_;
  size_t lessons_ = 0;
};

}  // namespace fsee
