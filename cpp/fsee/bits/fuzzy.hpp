// What the kernels of the fuzzy Tsetlin machine read and write.
#pragma once

#include <span>

#include "fsee/base/types.hpp"

namespace fsee {

// Clauses come in multiples of `kClauseChunk`, and automata in multiples of `kAutomataChunk`.
inline constexpr size_t kClauseChunk = 512, kAutomataChunk = 64;
// Bounds on the magnitudes of automata and weights, so that no step or sum overflows.
inline constexpr std::int8_t kMostState = 120;
inline constexpr std::int16_t kMostWeight = 8'000;
// A fuzzy clause's weight is updated by the clause's output, shifted right by this many bits.
inline constexpr int kWeightShift = 5;

// A clause's count of false literals is `base` plus `changes` for each true feature, modulo 256.
struct FailureTable {
  const std::uint8_t* base;
  const std::uint8_t* changes;  // by feature, then clause
  size_t clauses;
};

// One sample's update to the weights of its true class (`target`) and of a rival class.
struct Lesson {
  std::span<const std::int16_t> outputs;
  std::int16_t *target, *rival;
  // A clause's chance of feedback is proportional to |target weight - rival weight|, and is
  // `firing_chance` at the mean gap. A clause whose output is 0 has `silent_share` of that chance
  // if its target weight is the higher, and otherwise none.
  float firing_chance, silent_share;
  const float* uniforms;
  std::int16_t rounding;  // added to a clause's output before the shift by `kWeightShift`
};

// `marks` and `others` are byte masks over literals. Automata in `marks` move by `marked`; those in
// `others` move by `excluded` or `included`, according to whether the clause includes the literal.
struct AutomataSteps {
  const std::int8_t *marks, *others;
  std::int8_t marked, excluded, included;
};

}  // namespace fsee
