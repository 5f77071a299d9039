// Each kernel is written once, on vector types, and compiled once for each instruction set. The
// including file defines FSEE_TARGET, the attribute that selects its set, and the few primitives
// that need intrinsics. Compiler flags would leak that set into shared inline functions.
//
//   count_in_bytes(v)   the number of set bits in each byte
//   sum_bytes(v)        the sum of the four bytes of each lane
//   in_register(v)      v, but loaded only once however often it is used

#define FSEE_INLINE [[gnu::always_inline]] FSEE_TARGET inline

FSEE_INLINE Words load(const void* from) {
  Words value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

FSEE_INLINE void store(void* to, Words value) { std::memcpy(to, &value, sizeof value); }

#include "fsee/bits/clauses.inc"
#include "fsee/bits/counting.inc"
#include "fsee/bits/regression.inc"

constexpr Kernels build(std::string_view name) {
  return {name,          transpose, count,          conjoin, vote,       falsify,
          nudge,         observe,   inner_products, combine, multiply,   hat,
          subtract_rows, logistic,  exponential,    add_row, row_product};
}
