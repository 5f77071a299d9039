// A `Block` in registers, as GCC and Clang vector types.
#pragma once

#include "fsee/bits/kernels.hpp"

namespace fsee {

using Words [[gnu::vector_size(32), gnu::may_alias]] = std::uint32_t;
using Integers [[gnu::vector_size(32), gnu::may_alias]] = std::int32_t;
using Shorts [[gnu::vector_size(32), gnu::may_alias]] = std::int16_t;
using Halves [[gnu::vector_size(32), gnu::may_alias]] = std::uint16_t;
using Floats [[gnu::vector_size(32), gnu::may_alias]] = float;
using HalfFloats [[gnu::vector_size(16)]] = float;
using Doubles [[gnu::vector_size(32)]] = double;

}  // namespace fsee
