// The kernels compiled without intrinsics, for any processor.
#include "fsee/bits/vectors.hpp"

#define FSEE_TARGET

namespace fsee {
namespace {

constexpr Counter kCounter = Counter::kBytes;

Words count_ones(Words v) {
  v -= (v >> 1) & 0x55555555;
  v = (v & 0x33333333) + ((v >> 2) & 0x33333333);
  return (v + (v >> 4)) & 0x0f0f0f0f;
}

Words lane_totals(Words v) {
  v = (v & 0x00ff00ff) + ((v >> 8) & 0x00ff00ff);
  return (v + (v >> 16)) & 0xffff;
}

#include "fsee/bits/plain.inc"
// Included late, since it uses this file's `count_ones` and `lane_totals`.
#include "fsee/bits/kernels.inc"

}  // namespace

extern const Kernels kPortableKernels = build("portable");

}  // namespace fsee
