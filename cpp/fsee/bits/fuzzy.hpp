// What the kernels of the fuzzy Tsetlin machine read and write.
#pragma once

#include <span>

#include "fsee/base/types.hpp"

namespace fsee {

// Clauses come in multiples of `kClauseChunk`, and a clause's automata of `kAutomataChunk`.
inline constexpr size_t kClauseChunk = 512, kAutomataChunk = 64;
// Bounds on the magnitudes of automata and weights, so that no step or sum overflows.
inline constexpr std::int8_t kMostState = 120;
inline constexpr std::int16_t kMostWeight = 8'000;
// A weight moves by its clause's output, shifted right by this many bits.
inline constexpr int kWeightShift = 5;

// A clause's false literals are its base, plus the change for each feature that is set, modulo 256.
struct FailureTable {
  const std::uint8_t* base;
  const std::uint8_t* changes;  // by feature, then clause
  size_t clauses;
};

// One sample's update to the weights of its true class (`target`) and of a rival class.
struct Lesson {
  std::span<const std::int16_t> outputs;
  std::int16_t *target, *rival;
  // A clause is drawn with a chance in proportion to the gap between its two weights, which is
  // `firing_chance` at the mean gap. A silent clause is drawn only if it favours the true class.
  float firing_chance, silent_share;
  const float* uniforms;
  std::int16_t rounding;  // added before the shift
};

// `marks` and `others` have a byte of all ones for each literal that steps. Those in `marks` move
// by `marked`, and those in `others` by `excluded` or `included`, according to their state.
struct AutomataSteps {
  const std::int8_t *marks, *others;
  std::int8_t marked, excluded, included;
};

}  // namespace fsee
