// The SIMD kernels, and the choice at run time among their builds for each instruction set.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "fsee/bits/batch.hpp"
#include "fsee/bits/fuzzy.hpp"

namespace fsee {

using Word = std::uint32_t;
inline constexpr size_t kWordBits = 32;
inline constexpr size_t kLanes = 8;
inline constexpr size_t kBlockBits = kWordBits * kLanes;

// 256 bits of a bitset, aligned for SIMD loads. Unused bits are zero.
struct alignas(32) Block {
  std::array<Word, kLanes> lane{};
};

constexpr size_t ceil_div(size_t n, size_t unit) { return (n + unit - 1) / unit; }

// A clause's Tsetlin automata are bit-sliced counters, 256 literals to a block. The top bit says
// that the literal is included.
inline constexpr size_t kStateBits = 8;

// One round of feedback to a Tsetlin clause's automata, as masks with a bit for each literal.
struct Feedback {
  const Block* rise;
  const Block* may_fall;
  const std::uint8_t* chance;  // random bits, unaligned; which of `may_fall` do fall
  const Block* pruned;         // literals whose automata are also pushed towards exclusion
};

// One sample that satisfies a clause, for the automata that prune its literals (tsetlin/cs_ia.hpp).
struct Observation {
  const Block* literals;
  const std::uint8_t* falls;  // random bits, unaligned; which automata take an extra step down
  bool outcome;
  int states;
};

// The pruning automata of 256 literals are a block that marks those whose second step is due, and
// then a bit-sliced counter of this many blocks. It counts the depth up to all ones, at the bottom.
constexpr size_t depth_bits(int states) {
  return states <= 1 << 8 ? 8 : states <= 1 << 12 ? 12 : 15;
}

// A column's floats for up to 256 rows. Kernels read and write 8 floats at a time, so up to 7
// values past the last row must be finite.
inline constexpr size_t kStripRows = 256;
struct alignas(32) Strip {
  std::array<float, kStripRows> value{};
};
using Strips = std::span<const Strip* const>;

// `Kernels::count_rows` keeps its counts in sixteen bits.
inline constexpr size_t kMostCountedRows = 65'535;

// One instruction set's kernels. All sets agree bit for bit, except in `screen_pairs`'s bounds.
struct Kernels {
  std::string_view name;

  // Takes source[rows] 32 blocks at a time and transposes each lane as a 32 x 32 bit matrix. For
  // the w-th 32 blocks and each bit b in [first, last), out[(b - first) * stride + w] gets bit b of
  // those blocks.
  void (*transpose)(const Block* source, std::span<const Row> rows, size_t first, size_t last,
                    Block* out, size_t stride);

  // out[j] gets the number of bits set in both words[w].lane[j] and mask[w], summed over w.
  void (*count)(const Block* words, std::span<const Word> mask, Row* out);

  // Transposes bit matrices as `transpose` does, on 16-lane `Batch`es instead of 8-lane `Block`s.
  void (*transpose_batches)(const Batch* source, std::span<const Row> rows, size_t first,
                            size_t last, Batch* out, size_t stride);

  // Copies each rows[i] whose bit is set in mask[i / 32 * kBatchFeatures], and returns how many.
  // Bits past the last row must be clear, and `out` needs room for 16 more rows.
  size_t (*select_rows)(std::span<const Row> rows, const Word* mask, Row* out);

  // out[w] gets the bits of words[w] that are also set in mask[w * kBatchFeatures].
  void (*mask_words)(std::span<const Batch> words, const Word* mask, Batch* out);

  // For the run of words that ends at ends[g], out[g * out_stride] counts each lane's set bits.
  void (*count_batch)(const Batch* words, std::span<const Row> ends, Batch* out, size_t out_stride);

  // Over the run of words w that ends at ends[g], out[g * out_stride + t] counts each lane's bits
  // that are also set in tile[w * kBatchFeatures + t]. Lanes not in `lanes` may be skipped.
  void (*count_tile)(const Word* tile, const Batch* words, Word lanes, std::span<const Row> ends,
                     Batch* out, size_t out_stride);

  // `counts` holds `parts` arrays of length `size`. Appends one more: `whole` minus their sum.
  void (*subtract_parts)(const Batch* whole, size_t size, size_t parts, Batch* counts);

  // out[b * stride] gets, in each lane, the number of `rows` in which page[row] has bit b set.
  void (*count_rows)(const Batch* page, std::span<const Row> rows, Batch* out, size_t stride);

  // The `wanted` feature pairs whose upper bound on the log-likelihood gain reaches `needed`, in
  // nats. Apart from rounding, no pair whose true gain reaches `needed` is missed.
  PairSet (*screen_pairs)(const PairCounts& counts, const PairGains& needed, PairSet wanted);

  // Bounds, from above, how far each `wanted` pair's mean scores are from an additive model, as a
  // chi-squared sum S on D degrees of freedom. Returns those with sqrt(S) - sqrt(D) >= `bar`.
  PairSet (*screen_departures)(const PairCounts& counts, const PairScores& scores, PairSet wanted);

  // out[c] gets the AND of bits[l] over clause c's literals, literals[ends[c - 1]..ends[c]).
  void (*conjoin)(const Block* bits, const std::uint32_t* literals,
                  std::span<const std::uint32_t> ends, Block* out);

  // Adds weights[c] to sums[b].lane[j] wherever bit b of holds[c].lane[j] is set.
  void (*vote)(const Block* holds, std::span<const std::int32_t> weights, Block* sums);

  // Adds row c of `weights` to row i of `sums` wherever bit i of holds[c] is set. Each row has
  // `width` numbers, a multiple of `kLanes`.
  void (*spread_rows)(std::span<const Block> holds, const float* weights, size_t width,
                      float* sums);

  // Row c of `sums` gets the sum of the `rows` i for which bit i of holds[c] is set.
  void (*gather_rows)(std::span<const Block> holds, const float* rows, size_t width, float* sums);

  // Marks which of 256 clauses have at least one (`once`) and two (`twice`) false literals in
  // `sample`. includers[2 * f + v] marks the clauses that feature f's value v makes false.
  void (*falsify)(const Block* includers, std::span<const Word> sample, Block& once, Block& twice);

  // Applies `feedback` to a clause's saturating automata, `kStateBits` blocks per 256 literals.
  // `crossed` gets the literals newly included or excluded. Returns whether there were any.
  bool (*nudge)(Block* automata, const Feedback& feedback, std::span<Block> crossed);

  // Steps each literal's pruning automaton (tsetlin/cs_ia.hpp), and marks the pruned literals.
  void (*observe)(Block* states, const Observation& seen, std::span<Block> pruned);

  // Counts each fuzzy clause's false literals. `scratch` has room for every feature, and 32 more.
  void (*add_failures)(const FailureTable& table, std::span<const Word> sample, Row* scratch,
                       std::uint8_t* failures);

  // Writes each fuzzy clause's output and each class's vote. `weights` are by class, then clause.
  void (*fuzzy_votes)(std::span<const std::uint8_t> failures, std::uint8_t tolerance,
                      const std::int16_t* weights, std::int16_t* outputs,
                      std::span<std::int32_t> sums);

  // Draws the fuzzy clauses that get feedback, each listed as 2 * clause, plus 1 if it favours the
  // true class; then updates the weights. Returns how many were drawn.
  size_t (*weigh_and_draw)(const Lesson& lesson, Row* drawn);

  // Steps a clause's automata, lists the literals newly included or excluded, and counts them.
  size_t (*step_automata)(std::span<std::int8_t> automata, const AutomataSteps& steps,
                          Row* crossed);

  // Adds the inner product of a[i] and b[j] to out[i * stride + j].
  void (*inner_products)(Strips a, Strips b, size_t rows, double* out, size_t stride);

  // The sum of weights[i] * strips[i].
  void (*combine)(Strips strips, const double* weights, size_t rows, Strip& out);

  void (*multiply)(const Strip& a, const Strip& b, size_t rows, Strip& out);

  // max(0, 1 - |scale * at - knot|): a linear spline's basis function, or a level's indicator.
  void (*hat)(const Strip& at, float scale, float knot, size_t rows, Strip& out);

  // Subtracts times[k] * rows[k * stride + i] from to[i], for each k in turn.
  void (*subtract_rows)(const double* rows, size_t stride, std::span<const double> times,
                        std::span<double> to);

  // With p = 1 / (1 + exp(-logit)) and y of 0 or 1: y - p, p (1 - p), and minus the log-likelihood.
  void (*logistic)(const Strip& logit, const Strip& y, size_t rows, Strip& residual, Strip& weight,
                   Strip& loss);

  // exp(at - ceiling), for at <= ceiling, but never less than exp(-30).
  void (*exponential)(const Strip& at, const Strip& ceiling, size_t rows, Strip& out);

  // sums += times * row. The row's length is a multiple of `kLanes`.
  void (*add_row)(std::span<const float> row, double times, double* sums);
  float (*row_product)(std::span<const float> row, const float* weights);

  // A running argmax. Where errors >= 0 and values - penalty * errors exceeds `highest`, writes
  // that value to `highest` and `label` to `labels`.
  void (*keep_highest)(const Strip& values, const Strip& errors, float penalty, float label,
                       Strip& highest, Strip& labels);
};

// The builds of the kernels, one an instruction set, that this processor can run, fastest first.
std::vector<const Kernels*> supported_kernels();

// The fastest build of the kernels, or the one that FSEE_SIMD or `use_kernels` names.
const Kernels& kernels();
void use_kernels(std::string_view name);

}  // namespace fsee
