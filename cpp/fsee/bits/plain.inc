// Plain C++ versions of the SIMD primitives in kernels.inc, for the portable and NEON builds.

using Wide = Vectors<8>;
using Lanes = Wide::Lanes;
using Reals = Wide::Reals;

template <class Vector>
FSEE_INLINE Vector in_register(Vector v) {
  return v;
}

FSEE_INLINE Lanes compress(Lanes v, Word bits) {
  Lanes kept{};
  for (int next = 0; bits != 0; bits &= bits - 1) kept[next++] = v[__builtin_ctz(bits)];
  return kept;
}

// The multiplication gathers the top bit of each byte in the top byte.
FSEE_INLINE std::uint64_t signs(Wide::Bytes v) {
  std::uint64_t bits = 0;
  for (int at = 0; const auto eight : std::bit_cast<std::array<std::uint64_t, 4>>(v))
    bits |= ((eight >> 7 & 0x0101010101010101) * 0x0102040810204080 >> 56) << 8 * at++;
  return bits;
}

FSEE_INLINE Reals rough_inverse(Reals v) { return 1 / v; }
FSEE_INLINE Reals multiply_add(Reals a, Reals b, Reals c) { return a * b + c; }

FSEE_INLINE unsigned lanes_at_least(Reals a, Reals b) {
  unsigned lanes = 0;
  for (size_t j = 0; j < Wide::kWidth; ++j) lanes |= static_cast<unsigned>(a[j] >= b[j]) << j;
  return lanes;
}

// Byte by byte, a lookup is slower than the logarithms that it would replace.
constexpr bool kLooksUp = false;
FSEE_INLINE Lanes look_up(const std::array<std::uint8_t, 16>& table, Lanes v) {
  for (size_t j = 0; j < Wide::kWidth; ++j)
    v[j] = table[v[j] & 15] + table[v[j] >> 8 & 15] - table[v[j] >> 16 & 15];
  return v;
}
