// Each kernel is written once, on vector types, and compiled once for each instruction set. The
// including file defines FSEE_TARGET, the attribute that selects its set, and the few primitives
// that need intrinsics. Compiler flags would leak that set into shared inline functions.
//
//   Wide                    the widest `Vectors` type of the set, with its `Lanes` and `Reals`
//   count_ones(v)           the number of set bits in each lane, byte or nibble, as `kCounter` says
//   lane_totals(v)          the sum of `count_ones`'s counts in each 32-bit lane
//   in_register(v)          v, but loaded only once however often it is used
//   compress(v, bits)       the lanes that `bits` marks, moved to the front
//   signs(v)                the top bit of each byte
//   rough_inverse(v)        1 / v, to 11 bits or more
//   multiply_add(a, b, c)   a b + c, fused or not
//   look_up(t, v)           t[a] + t[b] - t[c], for each lane's three low bytes; quick if
//   `kLooksUp` lanes_at_least(a, b)    a bit for each lane in which a >= b

constexpr size_t kWidth = Wide::kWidth;
using Signed = Wide::Signed;

FSEE_INLINE Words load(const void* from) {
  Words value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

FSEE_INLINE void store(void* to, Words value) { std::memcpy(to, &value, sizeof value); }

#include "fsee/bits/clauses.inc"
#include "fsee/bits/counting.inc"
#include "fsee/bits/fuzzy.inc"
#include "fsee/bits/regression.inc"
#include "fsee/bits/sweeping.inc"
// Included after sweeping.inc, whose helpers it uses.
#include "fsee/bits/bounding.inc"
// Included after bounding.inc, likewise.
#include "fsee/bits/departing.inc"

constexpr Kernels build(std::string_view name) {
  return {name,           transpose,      count,         transpose_batches,
          select_rows,    mask_words,     count_batch,   count_tile,
          subtract_parts, count_rows,     screen_pairs,  screen_departures,
          conjoin,        vote,           spread_rows,   gather_rows,
          falsify,        nudge,          observe,       add_failures,
          fuzzy_votes,    weigh_and_draw, step_automata, inner_products,
          combine,        multiply,       hat,           subtract_rows,
          logistic,       exponential,    add_row,       row_product,
          keep_highest};
}
