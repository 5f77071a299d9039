#ifdef __x86_64__

#include <immintrin.h>

#include <algorithm>
#include <cstring>

#include "fsee/bits/vectors.hpp"

#define FSEE_TARGET [[gnu::target("avx2")]]

namespace fsee {
namespace {

FSEE_TARGET Words count_in_bytes(Words v) {
  const __m256i by_nibble =
      _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
  return Words(_mm256_shuffle_epi8(by_nibble, __m256i(v & 0x0f0f0f0f))) +
         Words(_mm256_shuffle_epi8(by_nibble, __m256i((v >> 4) & 0x0f0f0f0f)));
}

FSEE_TARGET Words sum_bytes(Words v) {
  const __m256i pairs = _mm256_maddubs_epi16(__m256i(v), _mm256_set1_epi8(1));
  return Words(_mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
}

[[gnu::always_inline]] FSEE_TARGET inline Floats in_register(Floats v) {
  asm("" : "+x"(v));  // or the compiler loads it again for each product
  return v;
}

#include "fsee/bits/kernels.inc"

}  // namespace

extern const Kernels kAvx2Kernels = build("avx2");

}  // namespace fsee

#endif
