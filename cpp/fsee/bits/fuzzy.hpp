// What the kernels of the fuzzy Tsetlin machine read and write.
#pragma once

#include <span>

#include "fsee/base/types.hpp"

namespace fsee {

// The clauses come in multiples of the first, and a clause's automata in multiples of the second.
inline constexpr size_t kClauseChunk = 512, kAutomataChunk = 64;
// Automata and weights stay within these of zero, so that no step, and no sum, overflows.
inline constexpr std::int8_t kMostState = 120;
inline constexpr std::int16_t kMostWeight = 8'000;
// A weight moves by its clause's output, over two to this power.
inline constexpr int kWeightShift = 5;

// A clause's false literals are its base, plus the change for each feature that is set, modulo 256.
struct FailureTable {
  const std::uint8_t* base;
  const std::uint8_t* changes;  // by feature, then clause
  size_t clauses;
};

// One sample, for the weights of its own class and of its rival.
struct Lesson {
  std::span<const std::int16_t> outputs;
  std::int16_t *own, *rival;
  // A clause is drawn with a chance in proportion to the gap between its two weights, which is
  // `firing_chance` at the mean gap. A silent one is drawn only if it favours the own class.
  float firing_chance, silent_share;
  const float* uniforms;
  std::int16_t rounding;  // added before the shift
};

// A byte of all ones for each literal that takes a step: `marked` if it is in `marks`, and if it is
// in `others`, one of the other two.
struct AutomataSteps {
  const std::int8_t *marks, *others;
  std::int8_t marked, excluded, included;
};

}  // namespace fsee
