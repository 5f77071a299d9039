// The tuned numbers of the fuzzy Tsetlin machine, each with what it trades off.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::fuzzy {

// The bits for each false literal that a clause tolerates. Fewer suit images, and blur table rules.
inline constexpr size_t kBitsATolerance = 48;
// Small tolerances need fewer bits: a clause no longer than its tolerance is only a linear sum.
inline constexpr size_t kBitsASmallTolerance = 16, kSmallTolerance = 3;
// The lead at which a sample stops giving feedback. Higher fits noisy labels better, and is slower.
inline constexpr int kLeastThreshold = 4'000, kThresholdATolerance = 500;
// A sample that leads by this many thresholds skips some epochs. Lower is faster and less accurate.
inline constexpr double kRestingLead = 1.3;
inline constexpr std::uint8_t kRestEpochs = 2;
// Weights are averaged over about this share of the updates so far, sampled once in this many.
inline constexpr double kAveragedShare = 0.05;
inline constexpr size_t kLessonsAMean = 32;

// The steps of a literal's automaton. Larger ones learn sooner, and settle less.
// Where a clause favours the right class, true literals rise and false ones fall.
inline constexpr std::int8_t kTrueRise = 2, kExcludedFall = -3, kIncludedFall = -4;
// Where a clause favours the rival, false literals rise.
inline constexpr std::int8_t kExcludedRise = 3, kIncludedRise = 5;
// Automata start up to this far below inclusion, so that clauses differ from the start.
inline constexpr int kStartSpread = 16;
// Weights start at this, with a random sign. Higher gives each clause a firmer role.
inline constexpr std::int16_t kStartWeight = 48;
// A clause gains true literals up to this multiple of its tolerance, and false literals up to
// `kMostFalseLiterals`. `kMostLiterals` lets a byte count its failures.
inline constexpr int kTrueLiteralsATolerance = 4, kMostFalseLiterals = 200, kMostLiterals = 255;
// The chance that a firing clause is drawn starts here, and falls as 1 / (1 + decay * epochs).
inline constexpr double kFiringChance = 0.6, kChanceDecay = 0.2;
// A silent clause is drawn at this share of the firing chance; each literal may then be forgotten.
inline constexpr float kSilentShare = 0.3F;
inline constexpr double kForgetChance = 1.0 / 30;
// Offsets into the pools of random numbers. More repeat less often, and take more of the cache.
inline constexpr size_t kPoolOffsets = 1 << 12;
// Samples between checks for an interrupt, and in one task of a prediction.
inline constexpr size_t kSamplesATask = 256;

}  // namespace fsee::fuzzy
