// The kernels compiled for AVX-512 with VPOPCNTDQ.
#ifdef __x86_64__

#include <immintrin.h>

#include "fsee/bits/vectors.hpp"

#define FSEE_TARGET [[gnu::target("avx512f,avx512vl,avx512bw,avx512dq,avx512vpopcntdq,fma")]]

namespace fsee {
namespace {

constexpr Counter kCounter = Counter::kLanes;
using Wide = Vectors<16>;
using Lanes = Wide::Lanes;
using Reals = Wide::Reals;

FSEE_INLINE Words count_ones(Words v) { return Words(_mm256_popcnt_epi32(__m256i(v))); }
FSEE_INLINE Lanes count_ones(Lanes v) { return Lanes(_mm512_popcnt_epi32(__m512i(v))); }

template <class Vector>
FSEE_INLINE Vector lane_totals(Vector v) {
  return v;
}

template <class Vector>
FSEE_INLINE Vector in_register(Vector v) {
  asm("" : "+v"(v));
  return v;
}

// A bitwise full adder. Deriving the carry from the new sum saves copying a register.
FSEE_INLINE Lanes carry_save(Lanes& sum, Lanes a, Lanes b) {
  constexpr int kParity = 0x96;
  constexpr int kCarry = 0xd4;
  sum = Lanes(_mm512_ternarylogic_epi32(__m512i(sum), __m512i(a), __m512i(b), kParity));
  return Lanes(_mm512_ternarylogic_epi32(__m512i(a), __m512i(b), __m512i(sum), kCarry));
}

FSEE_INLINE Lanes compress(Lanes v, Word bits) {
  return Lanes(_mm512_mask_compress_epi32(__m512i(v), static_cast<__mmask16>(bits), __m512i(v)));
}

FSEE_INLINE std::uint64_t signs(Wide::Bytes v) { return _mm512_movepi8_mask(__m512i(v)); }

// The masked intrinsic, with every lane on, avoids a false warning in GCC 12's headers.
FSEE_INLINE Reals rough_inverse(Reals v) { return _mm512_maskz_rcp14_ps(0xffff, v); }
FSEE_INLINE Reals multiply_add(Reals a, Reals b, Reals c) { return _mm512_fmadd_ps(a, b, c); }
FSEE_INLINE unsigned lanes_at_least(Reals a, Reals b) {
  return _mm512_cmp_ps_mask(a, b, _CMP_GE_OQ);
}

constexpr bool kLooksUp = true;
FSEE_INLINE Lanes look_up(const std::array<std::uint8_t, 16>& table, Lanes v) {
  const __m512i all = _mm512_maskz_broadcast_i32x4(0xffff, std::bit_cast<__m128i>(table));
  const __m512i pairs =
      _mm512_maddubs_epi16(_mm512_shuffle_epi8(all, __m512i(v)), _mm512_set1_epi32(0x00ff0101));
  return Lanes(_mm512_madd_epi16(pairs, _mm512_set1_epi16(1)));
}

#include "fsee/bits/kernels.inc"

}  // namespace

extern const Kernels kAvx512Kernels = build("avx512");

}  // namespace fsee

#endif
