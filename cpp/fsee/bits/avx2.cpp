// The kernels compiled for AVX2 with FMA.
#ifdef __x86_64__

#include <immintrin.h>

#include "fsee/bits/vectors.hpp"

#define FSEE_TARGET [[gnu::target("avx2,fma")]]

namespace fsee {
namespace {

constexpr Counter kCounter = Counter::kNibbles;
using Wide = Vectors<8>;
using Lanes = Wide::Lanes;
using Reals = Wide::Reals;

FSEE_INLINE Words count_ones(Words nibbles) {
  const __m256i counts =
      _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
  return Words(_mm256_shuffle_epi8(counts, __m256i(nibbles)));
}

FSEE_INLINE Words lane_totals(Words v) {
  const __m256i pairs = _mm256_maddubs_epi16(__m256i(v), _mm256_set1_epi8(1));
  return Words(_mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
}

template <class Vector>
FSEE_INLINE Vector in_register(Vector v) {
  asm("" : "+x"(v));
  return v;
}

// For each of the 256 byte values, the positions of its set bits.
constexpr auto kPlaces = [] {
  std::array<std::array<std::uint8_t, 8>, 256> places{};
  for (unsigned bits = 0; bits < places.size(); ++bits) {
    for (std::uint8_t bit = 0, next = 0; bit < 8; ++bit) {
      if ((bits >> bit & 1) != 0) places[bits][next++] = bit;
    }
  }
  return places;
}();

FSEE_INLINE Lanes compress(Lanes v, Word bits) {
  const __m256i places = _mm256_cvtepu8_epi32(_mm_loadu_si64(kPlaces[bits].data()));
  return Lanes(_mm256_permutevar8x32_epi32(__m256i(v), places));
}

FSEE_INLINE std::uint64_t signs(Wide::Bytes v) {
  return static_cast<Word>(_mm256_movemask_epi8(__m256i(v)));
}

FSEE_INLINE Reals rough_inverse(Reals v) { return _mm256_rcp_ps(v); }
FSEE_INLINE Reals multiply_add(Reals a, Reals b, Reals c) { return _mm256_fmadd_ps(a, b, c); }
FSEE_INLINE unsigned lanes_at_least(Reals a, Reals b) {
  return _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_GE_OQ));
}

constexpr bool kLooksUp = true;
FSEE_INLINE Lanes look_up(const std::array<std::uint8_t, 16>& table, Lanes v) {
  const __m256i all = _mm256_broadcastsi128_si256(std::bit_cast<__m128i>(table));
  const __m256i pairs =
      _mm256_maddubs_epi16(_mm256_shuffle_epi8(all, __m256i(v)), _mm256_set1_epi32(0x00ff0101));
  return Lanes(_mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
}

#include "fsee/bits/kernels.inc"

}  // namespace

extern const Kernels kAvx2Kernels = build("avx2");

}  // namespace fsee

#endif
