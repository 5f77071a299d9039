// The tuned numbers of the fuzzy Tsetlin machine, each with what it trades off.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::fuzzy {

// A clause tolerates one false literal for so many bits. More suit images, and blur a table's
// rules.
inline constexpr size_t kBitsATolerance = 48;
// The first few come sooner. A clause no longer than its tolerance is only a sum of its literals.
inline constexpr size_t kBitsASmallTolerance = 16, kSmallTolerance = 3;
// The lead at which a sample stops teaching. Higher fits noisy labels better, and takes longer.
inline constexpr int kLeastThreshold = 4'000, kThresholdATolerance = 500;
// A sample that leads by this many thresholds sits out some epochs. Lower saves time and loses
// accuracy.
inline constexpr double kRestingLead = 1.3;
inline constexpr std::uint8_t kRestEpochs = 2;
// Weights are averaged over about this share of the lessons so far, and sampled once in so many.
inline constexpr double kAveragedShare = 0.05;
inline constexpr size_t kLessonsAMean = 32;

// The steps of a literal's automaton. Larger ones learn sooner, and settle less.
// Where a clause favours the right class, true literals rise and false ones fall.
inline constexpr std::int8_t kTrueRise = 2, kExcludedFall = -3, kIncludedFall = -4;
// Where it favours the rival, false literals rise.
inline constexpr std::int8_t kExcludedRise = 3, kIncludedRise = 5;
// Automata start up to this far below inclusion, so that clauses differ from the start.
inline constexpr int kStartSpread = 16;
// Weights start at this, with a random sign. Higher gives each clause a firmer role.
inline constexpr std::int16_t kStartWeight = 48;
// A clause takes true literals up to this many times its tolerance, and false ones up to the limit.
// A byte counts its failures.
inline constexpr int kTrueLiteralsATolerance = 4, kMostFalseLiterals = 200, kMostLiterals = 255;
// The chance that a firing clause is drawn starts here, and falls as 1 / (1 + decay * epochs).
inline constexpr double kFiringChance = 0.6, kChanceDecay = 0.2;
// A silent clause is drawn at this share of that chance, and each literal then falls with the
// other.
inline constexpr float kSilentShare = 0.3F;
inline constexpr double kForgetChance = 1.0 / 30;
// Offsets into the pools of random numbers. More repeat less often, and take more of the cache.
inline constexpr size_t kPoolOffsets = 1 << 12;
// Samples between checks for an interrupt, and in one task of a prediction.
inline constexpr size_t kSamplesATask = 256;

}  // namespace fsee::fuzzy
