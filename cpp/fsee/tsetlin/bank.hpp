// The clauses of one class: their automata and weights, and the forms of them that the loops need.
#pragma once

#include "fsee/tsetlin/chance_pool.hpp"
#include "fsee/tsetlin/clauses.hpp"
#include "fsee/tsetlin/cs_ia.hpp"

namespace fsee {

struct TsetlinSettings {
  size_t features = 0;
  size_t clauses = 0;       // of a class; the even ones vote for it, the odd ones against
  int threshold = 0;        // T
  double specificity = 0;   // s
  size_t max_literals = 0;  // 0 is no limit
  double prune_margin = 0;  // see `CsIa`; 0 turns it off
  int prune_states = 2;     // 2N
};

// Inside a bank, negations start on a word: literal `half() + f` negates feature f.
class Bank {
 public:
  explicit Bank(const TsetlinSettings& settings);
  static double bytes(const TsetlinSettings& settings);

  void begin_epoch() { settled_ = 0; }
  // Learns that `sample` is, or is not, of this class.
  void learn(std::span<const Word> sample, bool is_member, const ChancePool& forgetting,
             Random& random);

  // Adds the non-empty clauses. Training lets a clause pass the literal budget for a while; here
  // it keeps only its firmest literals.
  void add_to(WeightedClauses& weighted, Code label) const;

  // The arrays are by clause, then by literal as `Samples` numbers them.
  void save(std::uint8_t* automata, CsIa::State* cs_ia, std::int32_t* weights) const;
  void restore(const std::uint8_t* automata, const CsIa::State* cs_ia, const std::int32_t* weights);

 private:
  struct Included {
    std::uint32_t literal;
    CsIa::State cs_ia;  // its home in `cs_ia_states_` is out of date until the literal leaves
  };

  size_t half() const { return ceil_div(settings_.features, kWordBits) * kWordBits; }
  size_t inner(size_t literal) const {
    return literal < settings_.features ? literal : literal - settings_.features + half();
  }
  Block* automata_of(size_t clause) { return &automata_[clause * blocks_ * kStateBits]; }
  std::uint8_t automaton(size_t clause, size_t literal) const;

  bool uses_cs_ia() const { return !cs_ia_states_.empty(); }
  // Class sums are added in 32 bits.
  std::int32_t most_weight() const {
    return INT32_MAX / static_cast<std::int32_t>(settings_.clauses);
  }

  // Sets `holds_` and `nearly_holds_`, and returns the class sum.
  std::int64_t evaluate(std::span<const Word> sample);
  // Sets `true_` and `false_`.
  void set_literals(std::span<const Word> sample);
  // Records that a literal has entered or left a clause.
  void toggle(size_t clause, size_t literal);

  // In feedback.cpp. `chance` has a bit for each literal, set with chance 1 / s.
  void give_type_i_feedback(size_t clause, const std::uint8_t* chance);
  void give_type_ii_feedback(size_t clause, const std::uint8_t* chance);
  void nudge(size_t clause, const Block* rise, const Block* may_fall, const std::uint8_t* chance);
  // In cs_ia.cpp.
  void give_type_iii_feedback(bool is_member, Random& random);

  TsetlinSettings settings_;
  CsIa cs_ia_;
  size_t blocks_;  // of literals
  std::vector<Block> automata_;
  std::vector<std::int32_t> weights_;  // signed
  std::vector<CsIa::State> cs_ia_states_;

  // The same facts again, in the forms that the loops need.
  std::vector<std::vector<Included>> included_;  // by clause
  std::vector<Block> includers_;                 // see `Kernels::falsify`
  std::vector<Block> pruned_;                    // by clause

  size_t settled_ = 0;  // samples in a row that needed no feedback

  // Of the sample at hand.
  std::vector<Block> holds_, nearly_holds_;    // by clause
  std::vector<Block> true_, false_, crossed_;  // by literal
  std::vector<size_t> to_prune_;               // clauses that hold a pruned literal
  std::vector<Block> none_, all_;
};

}  // namespace fsee
