// Access to single bits of a bitset stored as `Block`s. Bit i is in 32-bit word i / 32.
#pragma once

#include <bit>
#include <cstring>

#include "fsee/bits/kernels.hpp"

namespace fsee {

inline Word& word_at(Block* blocks, size_t word) {
  return blocks[word / kLanes].lane[word % kLanes];
}

inline bool bit_at(const Block* blocks, size_t i) {
  Word word = 0;  // read by its offset in bytes, which spares finding its block and its lane
  std::memcpy(&word, reinterpret_cast<const char*>(blocks) + i / kWordBits * sizeof word,
              sizeof word);
  return ((word >> (i % kWordBits)) & 1) != 0;
}

inline void flip_bit(Block* blocks, size_t i) {
  word_at(blocks, i / kWordBits) ^= Word{1} << (i % kWordBits);
}

template <class Visit>
void for_each_bit(std::span<const Block> blocks, Visit visit) {
  size_t first = 0;
  for (const Block& block : blocks) {
    for (size_t j = 0; j < kLanes; j += 2, first += 2 * kWordBits) {
      std::uint64_t bits = block.lane[j] | (std::uint64_t{block.lane[j + 1]} << kWordBits);
      for (; bits != 0; bits &= bits - 1) visit(first + std::countr_zero(bits));
    }
  }
}

}  // namespace fsee
