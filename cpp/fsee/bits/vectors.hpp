// A `Block` or a part of a `Batch` in registers, as GCC and Clang vector types.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numbers>

#include "fsee/bits/kernels.hpp"

#define FSEE_INLINE [[gnu::always_inline]] FSEE_TARGET inline

namespace fsee {

using Words [[gnu::vector_size(32), gnu::may_alias]] = std::uint32_t;
using Integers [[gnu::vector_size(32), gnu::may_alias]] = std::int32_t;
using Floats [[gnu::vector_size(32), gnu::may_alias]] = float;
using HalfFloats [[gnu::vector_size(16)]] = float;
using Doubles [[gnu::vector_size(32)]] = double;

// Vector types for counting feature subsets and for fuzzy clauses, with `Width` 32-bit lanes.
template <size_t Width>
struct Vectors {
  static constexpr size_t kWidth = Width;
  using Lanes [[gnu::vector_size(4 * Width), gnu::may_alias]] = std::uint32_t;
  using Signed [[gnu::vector_size(4 * Width), gnu::may_alias]] = std::int32_t;
  using Bytes [[gnu::vector_size(4 * Width), gnu::may_alias]] = std::int8_t;
  using Octets [[gnu::vector_size(4 * Width), gnu::may_alias]] = std::uint8_t;
  using Reals [[gnu::vector_size(4 * Width), gnu::may_alias]] = float;
};

// The unit of an instruction set's popcount: a 32-bit lane, a byte, or a byte's low four bits.
enum class Counter : std::uint8_t { kLanes, kBytes, kNibbles };

}  // namespace fsee
