// Trains one class of a Tsetlin machine: its clauses' automata, weights and pruning automata.
#pragma once

#include "fsee/tsetlin/chance_pool.hpp"
#include "fsee/tsetlin/clauses.hpp"
#include "fsee/tsetlin/sliced_cs_ia.hpp"

namespace fsee {

// How the pruning automata (CS-IA) see samples: in batches of counts, or singly as published.
enum class Judge : std::uint8_t { kCounted, kSampled };

// The pools of random bits that feedback draws on during one epoch.
struct Chances {
  ChancePool forgetting;  // bits set with probability 1 / specificity
  ChancePool falls;       // bits set with probability `prune_margin`
};

struct TsetlinSettings {
  size_t features = 0;
  size_t clauses = 0;       // per class; the even ones vote for it, the odd ones against
  int threshold = 0;        // T: class sums are clipped to [-T, T]
  double specificity = 0;   // s: feedback forgets a literal with chance 1 / s
  size_t max_literals = 0;  // per clause; 0 is no limit
  double prune_margin = 0;  // the gain in precision that a literal needs to stay; 0 is no pruning
  int prune_states = 2;     // the states of each pruning automaton; the lower half mean "prune"
  Judge judge = Judge::kCounted;
};

// One class's clauses. Negated literals are word-aligned: literal `half() + f` negates feature f.
class Bank {
 public:
  explicit Bank(const TsetlinSettings& settings);
  static double bytes(const TsetlinSettings& settings);

  void begin_epoch();
  // `end_epoch` sets each weight to its mean over the epoch's calls of `note_weights`, if any.
  void note_weights();
  void end_epoch();

  // Learns that `sample` is, or is not, of this class.
  void learn(std::span<const Word> sample, bool is_member, const Chances& chances, Random& random);
  // Batch update of the pruning automata, from rows in (`members`) and not in (`others`) the class.
  // The rows stand for the `since` samples since the last call; `an_epoch` is an epoch's samples.
  void judge_counts(const Samples& samples, std::span<const Row> members,
                    std::span<const Row> others, size_t since, size_t an_epoch);
  // Includes `literals` (f, or features + f if negated), setting their automata to the top state.
  void include(size_t clause, std::span<const std::uint32_t> literals);
  static bool votes_for(size_t clause) { return clause % 2 == 0; }

  // Appends the non-empty clauses to `weighted`. A clause over `max_literals` keeps only the
  // literals whose automata are in the highest states.
  void add_to(WeightedClauses& weighted, Code label) const;

  // The votes of the empty clauses, which hold on every sample.
  std::int64_t bias() const;

  // Copies the state out or in. Arrays are by clause, then literal: the features, then negations.
  void save(std::uint8_t* automata, CsIa::State* cs_ia, std::int32_t* weights) const;
  void restore(const std::uint8_t* automata, const CsIa::State* cs_ia, const std::int32_t* weights);

 private:
  size_t half() const { return ceil_div(settings_.features, kWordBits) * kWordBits; }
  size_t inner(size_t literal) const {
    return literal < settings_.features ? literal : literal - settings_.features + half();
  }
  Block* automata_of(size_t clause) { return &automata_[clause * blocks_ * kStateBits]; }
  std::uint8_t automaton(size_t clause, size_t literal) const;
  void set_automaton(size_t clause, size_t literal, std::uint8_t state);
  // The clause's included literals, as f for feature f and `features + f` for its negation.
  std::vector<std::uint32_t> literals_of(size_t clause) const;

  bool uses_cs_ia() const { return settings_.prune_margin > 0; }
  bool judges_each_sample() const { return uses_cs_ia() && settings_.judge == Judge::kSampled; }
  // A literal's index among those of all the clauses.
  size_t place(size_t clause, size_t literal) const {
    return clause * blocks_ * kBlockBits + literal;
  }
  bool includes_pruned(size_t clause) const;
  // The cap on a clause's weight, so that a class's sum of votes fits in 32 bits.
  std::int32_t most_weight() const {
    return INT32_MAX / static_cast<std::int32_t>(settings_.clauses);
  }

  // Marks the clauses with no false literal and with exactly one, and returns the class's vote sum.
  std::int64_t evaluate(std::span<const Word> sample);
  void set_literals(std::span<const Word> sample);
  // Updates `included_` and `includers_` after a literal has entered or left a clause.
  void toggle(size_t clause, size_t literal);

  // `chance` has a random bit for each literal, set with probability 1 / specificity.
  void give_type_i_feedback(size_t clause, const std::uint8_t* chance);
  void give_type_ii_feedback(size_t clause, const std::uint8_t* chance);
  void nudge(size_t clause, const Block* rise, const Block* may_fall, const std::uint8_t* chance);
  // Updates the pruning automata from the current sample. Defined in cs_ia.cpp.
  void judge_sample(bool is_member, const ChancePool& falls, Random& random);

  TsetlinSettings settings_;
  size_t blocks_;  // the 256-bit blocks that hold one clause's literals
  std::vector<Block> automata_;
  std::vector<std::int32_t> weights_;  // negative for a clause that votes against the class
  std::vector<CsIa::State> counted_;   // the pruning automata, in the one form that the judge uses
  SlicedCsIa sampled_;

  // Indexes derived from the automata, for the inner loops.
  std::vector<std::vector<std::uint32_t>> included_;  // each clause's included literals, ascending
  std::vector<Block> includers_;                      // the clauses each feature value falsifies
  std::vector<Block> pruned_;                         // by clause, a bit for each literal to prune

  std::vector<std::int64_t> noted_sums_;
  std::int64_t noted_ = 0;
  size_t mistakes_ = 0;  // samples misclassified since the last `judge_counts`
  size_t settled_ = 0;   // consecutive samples that needed no feedback

  // Scratch for the current sample. A clause nearly holds if exactly one literal is false.
  std::vector<Block> holds_, nearly_holds_;    // a bit for each clause
  std::vector<Block> true_, false_, crossed_;  // a bit for each literal
  std::vector<Block> none_, all_;
  struct NearMiss {
    size_t place;  // of the clause's one false literal
    bool outcome, falls_further;
  };
  std::vector<NearMiss> misses_;
};

}  // namespace fsee
