// The primitives of kernels.inc that need no intrinsics, for the builds that have none quicker.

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

FSEE_INLINE Reals rough_inverse(Reals v) { return 1 / v; }
FSEE_INLINE Reals multiply_add(Reals a, Reals b, Reals c) { return a * b + c; }

FSEE_INLINE unsigned lanes_at_least(Reals a, Reals b) {
  unsigned lanes = 0;
  for (size_t j = 0; j < Wide::kWidth; ++j) lanes |= static_cast<unsigned>(a[j] >= b[j]) << j;
  return lanes;
}
