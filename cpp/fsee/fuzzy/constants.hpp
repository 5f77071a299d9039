// The tuned numbers of the fuzzy Tsetlin machine, each with what it trades off.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::fuzzy {

// The tolerance, the number of false literals at which a clause's output reaches 0, is the input
// bits divided by this. A lower divisor suits images, but blurs the sharp rules of a table.
inline constexpr size_t kBitsATolerance = 48;
// A floor on the tolerance: 1 + bits / kBitsASmallTolerance, up to kSmallTolerance. It stays small,
// since a clause with no more literals than its tolerance is only linear in the input bits.
inline constexpr size_t kBitsASmallTolerance = 16, kSmallTolerance = 3;
// The threshold, the vote margin at which feedback stops, is least + factor * tolerance for 512
// clauses. Higher fits noisy labels better, and is slower.
inline constexpr int kLeastThreshold = 4'000, kThresholdATolerance = 500;
// A sample whose vote margin exceeds this many thresholds skips `kRestEpochs` epochs, to save time.
inline constexpr double kRestingLead = 1.3;
inline constexpr std::uint8_t kRestEpochs = 2;
// Weights join a moving average every `kLessonsAMean` updates. It spans this share of all updates.
inline constexpr double kAveragedShare = 0.05;
inline constexpr size_t kLessonsAMean = 32;

// Automaton steps in a clause that holds and favours the right class: up for true literals, and
// down for excluded and included false ones. Larger steps learn sooner, and settle less.
inline constexpr std::int8_t kTrueRise = 2, kExcludedFall = -3, kIncludedFall = -4;
// Automaton steps up for false literals, in a clause that favours the best-scoring wrong class.
inline constexpr std::int8_t kExcludedRise = 3, kIncludedRise = 5;
// Automata start up to this far below inclusion, so that clauses differ from the start.
inline constexpr int kStartSpread = 16;
// Weights start at this, with a random sign. Higher makes a clause slower to change sides.
inline constexpr std::int16_t kStartWeight = 48;
// A clause takes in true literals while shorter than `kTrueLiteralsATolerance` * tolerance, and
// false ones while shorter than `kMostFalseLiterals`. `kMostLiterals` keeps counts within a byte.
inline constexpr int kTrueLiteralsATolerance = 4, kMostFalseLiterals = 200, kMostLiterals = 255;
// A typical clause with output above 0 gets feedback at kFiringChance / (1 + decay * epochs).
inline constexpr double kFiringChance = 0.6, kChanceDecay = 0.2;
// A clause with output 0 gets feedback this share as often as others. It only forgets literals.
inline constexpr float kSilentShare = 0.3F;
inline constexpr double kForgetChance = 1.0 / 30;
// Start positions in the pools of pre-drawn random numbers. More repeat less, and take more cache.
inline constexpr size_t kPoolOffsets = 1 << 12;
// Training samples between checks for an interrupt, and samples in one parallel prediction task.
inline constexpr size_t kSamplesATask = 256;

}  // namespace fsee::fuzzy
