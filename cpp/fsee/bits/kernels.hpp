// The vector kernels, and the choice among their builds at run time.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "fsee/base/types.hpp"

namespace fsee {

using Word = std::uint32_t;
inline constexpr size_t kWordBits = 32;
inline constexpr size_t kLanes = 8;
inline constexpr size_t kBlockBits = kWordBits * kLanes;

// The unit of all bit storage: it owns the alignment, and unused bits are zero.
struct alignas(32) Block {
  std::array<Word, kLanes> lane{};
};

constexpr size_t ceil_div(size_t n, size_t unit) { return (n + unit - 1) / unit; }

// Every build gives the same results, bit for bit.
struct Kernels {
  std::string_view name;

  // Takes source[rows] 32 blocks at a time and transposes each lane as a 32 x 32 bit matrix. For
  // batch w and each bit b in [first, last), out[(b - first) * stride + w] gets that bit of the
  // batch's blocks.
  void (*transpose)(const Block* source, std::span<const Row> rows, size_t first, size_t last,
                    Block* out, size_t stride);

  // For each run g of words, which ends at ends[g], and each lane j, out[g * out_stride + j] gets
  // the number of bits set in both words[w].lane[j] and mask[w * mask_stride].
  void (*count)(const Block* words, const Word* mask, size_t mask_stride, std::span<const Row> ends,
                Row* out, size_t out_stride);

  // out[c] gets the AND of bits[l] over clause c's literals, literals[ends[c - 1]..ends[c]).
  void (*conjoin)(const Block* bits, const std::uint32_t* literals,
                  std::span<const std::uint32_t> ends, Block* out);
};

// The builds that this processor can run, fastest first.
std::vector<const Kernels*> supported_kernels();

// The fastest build, or the one that FSEE_SIMD or `use_kernels` names.
const Kernels& kernels();
void use_kernels(std::string_view name);

}  // namespace fsee
