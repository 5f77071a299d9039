// The kernels compiled for 64-bit Arm with NEON.
#ifdef __aarch64__

#include <arm_neon.h>

#include <bit>

#include "fsee/bits/vectors.hpp"

#define FSEE_TARGET  // every 64-bit Arm processor has NEON

namespace fsee {
namespace {

constexpr Counter kCounter = Counter::kBytes;

Words count_ones(Words v) {
  const auto [halves] = std::bit_cast<uint8x16x2_t>(v);
  return std::bit_cast<Words>(uint8x16x2_t{{vcntq_u8(halves[0]), vcntq_u8(halves[1])}});
}

Words lane_totals(Words v) {
  const auto [halves] = std::bit_cast<uint8x16x2_t>(v);
  return std::bit_cast<Words>(
      uint32x4x2_t{{vpaddlq_u16(vpaddlq_u8(halves[0])), vpaddlq_u16(vpaddlq_u8(halves[1]))}});
}

#include "fsee/bits/plain.inc"
// Included late, since it uses this file's `count_ones` and `lane_totals`.
#include "fsee/bits/kernels.inc"

}  // namespace

extern const Kernels kNeonKernels = build("neon");

}  // namespace fsee

#endif
