// The states of many `CsIa` automata as bit planes, so that one instruction steps 256 literals.
#pragma once

#include "fsee/bits/bitset.hpp"
#include "fsee/tsetlin/cs_ia.hpp"

namespace fsee {

// Literals are numbered through all the `blocks` of 256. Each starts in the top state.
class SlicedCsIa {
 public:
  SlicedCsIa(size_t blocks, int states)
      : bits_(depth_bits(states)), top_((1 << bits_) - states), planes_(blocks * (bits_ + 1)) {
    for (size_t block = 0; block < blocks; ++block) {
      for (size_t bit = 0; bit < bits_; ++bit)
        planes_of(block)[1 + bit].lane.fill((top_ >> bit & 1) != 0 ? ~Word{0} : 0);
    }
  }

  // The planes from one block on, for `Kernels::observe`.
  Block* planes_of(size_t block) { return &planes_[block * (bits_ + 1)]; }
  const Block* planes_of(size_t block) const { return &planes_[block * (bits_ + 1)]; }

  bool awaits_second_step(size_t literal) const {
    return bit_at(planes_of(literal / kBlockBits), literal % kBlockBits);
  }

  CsIa::State state(size_t literal) const {
    const Block* const planes = planes_of(literal / kBlockBits);
    unsigned stored = 0;
    for (size_t bit = 0; bit <= bits_; ++bit)
      stored |= static_cast<unsigned>(bit_at(planes + bit, literal % kBlockBits)) << bit;
    return static_cast<CsIa::State>(stored - 2 * top_);
  }

  // Moves a literal's automaton `from` its present state.
  void move(size_t literal, CsIa::State from, CsIa::State to) {
    Block* const planes = planes_of(literal / kBlockBits);
    for (unsigned flips = (from + 2 * top_) ^ (to + 2 * top_); flips != 0; flips &= flips - 1)
      flip_bit(planes + std::countr_zero(flips), literal % kBlockBits);
  }

 private:
  size_t bits_;
  unsigned top_;  // the counter's value in the top state
  std::vector<Block> planes_;
};

}  // namespace fsee
