// The tuned numbers of the fuzzy Tsetlin machine, each with what it trades off.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::fuzzy {

// A clause tolerates one false literal for this many input bits. Lower suits images, but blurs the
// sharp rules of a table.
inline constexpr size_t kBitsATolerance = 48;
// The tolerance is at least 1 + bits / kBitsASmallTolerance, up to kSmallTolerance. It stays small,
// since the output of a clause with no more literals than its tolerance is linear in the bits.
inline constexpr size_t kBitsASmallTolerance = 16, kSmallTolerance = 3;
// Sets the vote margin at which feedback stops. Higher fits noisy labels better, and is slower.
inline constexpr int kLeastThreshold = 4'000, kThresholdATolerance = 500;
// A sample whose margin is this many thresholds skips some epochs. Lower is faster, less accurate.
inline constexpr double kRestingLead = 1.3;
inline constexpr std::uint8_t kRestEpochs = 2;
// Weights are averaged over about the last `kAveragedShare` of updates, read every `kLessonsAMean`.
inline constexpr double kAveragedShare = 0.05;
inline constexpr size_t kLessonsAMean = 32;

// The steps of a literal's automaton. Larger ones learn sooner, and settle less.
// Where a clause favours the right class, true literals rise and false ones fall.
inline constexpr std::int8_t kTrueRise = 2, kExcludedFall = -3, kIncludedFall = -4;
// The steps up for false literals, in a clause that favours the best-scoring wrong class.
inline constexpr std::int8_t kExcludedRise = 3, kIncludedRise = 5;
// Automata start up to this far below inclusion, so that clauses differ from the start.
inline constexpr int kStartSpread = 16;
// Weights start at this, with a random sign. Higher gives each clause a firmer role.
inline constexpr std::int16_t kStartWeight = 48;
// A clause includes literals true of a sample up to this multiple of its tolerance, and false ones
// up to `kMostFalseLiterals`. The cap `kMostLiterals` lets a byte count a clause's false literals.
inline constexpr int kTrueLiteralsATolerance = 4, kMostFalseLiterals = 200, kMostLiterals = 255;
// A firing clause's chance of feedback starts here, and falls as 1 / (1 + decay * epochs).
inline constexpr double kFiringChance = 0.6, kChanceDecay = 0.2;
// A clause with output 0 gets feedback at this share of a firing one's chance, and only forgets.
inline constexpr float kSilentShare = 0.3F;
inline constexpr double kForgetChance = 1.0 / 30;
// Offsets into the pools of random numbers. More repeat less often, and take more of the cache.
inline constexpr size_t kPoolOffsets = 1 << 12;
// Samples between checks for an interrupt, and in one task of a prediction.
inline constexpr size_t kSamplesATask = 256;

}  // namespace fsee::fuzzy
