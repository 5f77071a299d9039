// The clauses of one class, and how they learn.
#pragma once

#include "fsee/base/random.hpp"
#include "fsee/tsetlin/clauses.hpp"
#include "fsee/tsetlin/cs_ia.hpp"

namespace fsee {

struct TsetlinSettings {
  size_t features = 0;
  size_t clauses = 0;       // of a class; the even ones vote for it, the odd ones against
  int threshold = 0;        // T
  double specificity = 0;   // s
  size_t max_literals = 0;  // 0 is no limit
  double prune_margin = 0;  // 1 / d; 0 turns CS-IA off
  int prune_states = 2;     // 2N
};

// Bits that are set with one chance. Feedback reads a stretch at a random offset, which is far
// cheaper than drawing a number for each literal.
class ChancePool {
 public:
  ChancePool(double chance, size_t features, Random& random);
  const std::uint8_t* draw(Random& random) const { return &bytes_[random.below(kOffsets)]; }

 private:
  static constexpr size_t kOffsets = 1 << 13;
  std::vector<std::uint8_t> bytes_;
};

// Inside a bank, negations start on a word: literal `half() + f` negates feature f.
class Bank {
 public:
  explicit Bank(const TsetlinSettings& settings);
  static double bytes(const TsetlinSettings& settings);

  void begin_epoch() { quiet_ = 0; }
  // Learns that `sample` is, or is not, of this class.
  void learn(std::span<const Word> sample, bool is_member, const ChancePool& forgetting,
             Random& random);

  // Adds the non-empty clauses. Training lets a clause pass the literal budget for a while; here
  // it keeps only its firmest literals.
  void add_to(WeightedClauses& weighted, Code label) const;

  // The arrays are by clause, then by literal as `Samples` numbers them.
  void save(std::uint8_t* automata, CsIa::State* judges, std::int32_t* weights) const;
  void restore(const std::uint8_t* automata, const CsIa::State* judges,
               const std::int32_t* weights);

 private:
  struct Included {
    std::uint32_t literal;
    CsIa::State verdict;  // its home in `judges_` is out of date until the literal leaves
  };

  size_t half() const { return ceil_div(settings_.features, kWordBits) * kWordBits; }
  size_t inner(size_t literal) const {
    return literal < settings_.features ? literal : literal - settings_.features + half();
  }
  Block* automata_of(size_t clause) { return &automata_[clause * blocks_ * kStateBits]; }
  std::uint8_t automaton(size_t clause, size_t literal) const;

  std::int64_t evaluate(std::span<const Word> sample);
  void spell_out(std::span<const Word> sample);
  void judge_literals(bool is_member, Random& random);

  void give_feedback(size_t clause, bool is_member, const std::uint8_t* chance);
  void nudge(size_t clause, const Feedback& feedback);
  void toggle(size_t clause, size_t literal);

  TsetlinSettings settings_;
  CsIa judge_;
  size_t blocks_;  // of literals
  std::vector<Block> automata_;
  std::vector<std::int32_t> weights_;  // signed
  std::vector<CsIa::State> judges_;

  // The same facts again, in the forms that the loops need.
  std::vector<std::vector<Included>> included_;  // by clause
  std::vector<Block> includers_;                 // see `Kernels::falsify`
  std::vector<Block> pruned_;                    // by clause

  size_t quiet_ = 0;  // samples in a row that needed no feedback

  // Of the sample at hand.
  std::vector<Block> holds_, nearly_holds_;    // by clause
  std::vector<Block> true_, false_, crossed_;  // by literal
  std::vector<size_t> overdue_;                // clauses that hold a pruned literal
  std::vector<Block> none_, all_;
};

}  // namespace fsee
