#include "fsee/fuzzy/machine.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "fsee/base/parallel.hpp"
#include "fsee/fuzzy/constants.hpp"

namespace fsee {
namespace {

using namespace fuzzy;

FuzzyClauses empty_clauses(size_t features, size_t classes, const FuzzySettings& settings,
                           double budget) {
  require(
      features >= 1 && features <= kMaxFeatures && classes <= kMaxArity && settings.threshold >= 1,
      "a machine needs from 1 to 1,000,000 bits, and a threshold");
  require_memory(
      static_cast<double>(settings.clauses) * static_cast<double>(3 * features + 6 * classes),
      budget, "the automata");
  FuzzyClauses clauses{settings.tolerance, Aligned<std::uint8_t>(settings.clauses),
                       Aligned<std::uint8_t>(settings.clauses * features),
                       Aligned<std::int16_t>(settings.clauses * classes)};
  clauses.require_valid();
  return clauses;
}

// For each byte, its eight bits expanded to bytes of 0x00 or 0xff.
constexpr auto kExpanded = [] {
  std::array<std::uint64_t, 256> expanded{};
  for (size_t bits = 0; bits < expanded.size(); ++bits) {
    for (size_t bit = 0; bit < 8; ++bit) expanded[bits] |= (bits >> bit & 1) * 0xff << 8 * bit;
  }
  return expanded;
}();

}  // namespace

FuzzySettings default_fuzzy_settings(size_t bits, size_t clauses) {
  const size_t least = std::min(kSmallTolerance, 1 + bits / kBitsASmallTolerance);
  const auto tolerance = static_cast<int>(
      std::clamp<size_t>(bits / kBitsATolerance, least, FuzzyClauses::kMostTolerance));
  // Vote margins grow with the number of clauses, so the threshold does too.
  const double scale = std::sqrt(static_cast<double>(clauses) / kClauseChunk);
  return {clauses, tolerance,
          static_cast<int>(scale * (kLeastThreshold + kThresholdATolerance * tolerance))};
}

FuzzyMachine::FuzzyMachine(size_t features, size_t classes, const FuzzySettings& settings,
                           std::uint64_t seed, double memory_budget)
    : settings_(settings),
      random_(seed),
      clauses_(empty_clauses(features, classes, settings, memory_budget)),
      votes_(clauses_),
      half_(ceil_div(features, kWordBits) * kWordBits),
      automata_(settings.clauses * 2 * half_),
      literals_(settings.clauses),
      truth_(3 * half_),
      forgetting_(kPoolOffsets + 2 * half_),
      uniforms_(kPoolOffsets + settings.clauses),
      drawn_(settings.clauses),
      crossed_(2 * half_) {
  static_assert(2 * kWordBits % kAutomataChunk == 0);
  for (std::int8_t& state : automata_)
    state = static_cast<std::int8_t>(-1 - static_cast<int>(random_.below(kStartSpread)));
  for (std::int16_t& weight : clauses_.weights)
    weight = random_.below(2) == 0 ? kStartWeight : -kStartWeight;
  for (std::int8_t& falls : forgetting_) falls = random_.uniform() < kForgetChance ? -1 : 0;
  for (float& uniform : uniforms_) uniform = static_cast<float>(random_.uniform());
  mean_weights_.assign(clauses_.weights.begin(), clauses_.weights.end());
}

void FuzzyMachine::train_epoch(const Samples& samples, const Examples& examples) {
  require(samples.features() == clauses_.features() &&
              std::cmp_equal(examples.outcome.classes, clauses_.classes()),
          "the samples do not have the machine's bits and classes");
  examples.require_rows(samples.size());
  rests_.resize(samples.size());
  std::vector<Row> shown = rows_to_show(samples.size(), examples.weights, random_);
  std::erase_if(shown, [&](Row row) { return rests_[row] > 0; });
  for (std::uint8_t& rest : rests_) rest -= rest > 0 ? 1 : 0;

  const auto firing_chance = static_cast<float>(kFiringChance / (1 + kChanceDecay * epochs_++));
  constexpr size_t kAhead = 4;
  for (size_t i = 0; i < shown.size(); ++i) {
    if (i % kSamplesATask == 0) checkpoint();
    const Row ahead = shown[std::min(i + kAhead, shown.size() - 1)];
    __builtin_prefetch(&samples.row(ahead).front());
    __builtin_prefetch(&samples.row(ahead).back());
    __builtin_prefetch(&examples.outcome.codes[ahead]);
    const auto lead = learn(samples.row(shown[i]), examples.outcome.codes[shown[i]], firing_chance);
    // A sample classified by a wide margin would teach nothing next time, so it skips some epochs.
    rests_[shown[i]] =
        static_cast<double>(lead) > kRestingLead * settings_.threshold ? kRestEpochs : 0;
  }
}

std::int64_t FuzzyMachine::learn(std::span<const Word> sample, Code label, float firing_chance) {
  clauses_.evaluate(sample, votes_);
  const std::int64_t of_label = std::exchange(votes_.sums[label], INT32_MIN);
  const size_t rival = std::ranges::max_element(votes_.sums) - votes_.sums.begin();
  const std::int64_t lead = of_label - votes_.sums[rival];
  if (random_.below(settings_.threshold) < lead) return lead;

  const size_t size = clauses_.size();
  const Lesson lesson{votes_.outputs,
                      &clauses_.weights[label * size],
                      &clauses_.weights[rival * size],
                      firing_chance,
                      kSilentShare,
                      &uniforms_[random_.below(kPoolOffsets)],
                      static_cast<std::int16_t>(random_.below(1 << kWeightShift))};
  const size_t count = kernels().weigh_and_draw(lesson, drawn_.data());
  set_truth(sample);
  const std::int8_t* const trues = truth_.data();
  const std::int8_t* const falses = trues + half_;
  for (const Row entry : std::span(drawn_).first(count)) {
    const size_t clause = entry / 2;
    const auto while_under = [&](int most, std::int8_t rise) {
      return literals_[clause] < most ? rise : std::int8_t{0};
    };
    if (entry % 2 == 0) {
      step(clause,
           {trues, falses, 0, while_under(kMostFalseLiterals, kExcludedRise), kIncludedRise});
    } else if (votes_.outputs[clause] > 0) {
      const auto rise = while_under(kTrueLiteralsATolerance * settings_.tolerance, kTrueRise);
      step(clause, {trues, falses, rise, kExcludedFall, kIncludedFall});
    } else {
      step(clause, {&forgetting_[random_.below(kPoolOffsets)], falses, -1, 0, 0});
    }
  }
  if (++lessons_ % kLessonsAMean == 0) note_weights();
  return lead;
}

void FuzzyMachine::set_truth(std::span<const Word> sample) {
  std::int8_t* const set = truth_.data();
  std::int8_t* const clear = set + half_;
  const auto bytes = std::as_bytes(sample);
  for (size_t b = 0; b < bytes.size(); ++b) {
    const auto bits = std::to_integer<std::uint8_t>(bytes[b]);
    std::memcpy(set + 8 * b, &kExpanded[bits], 8);
    std::memcpy(clear + 8 * b, &kExpanded[bits ^ 0xff], 8);
  }
  // Padding past the last feature is marked neither true nor false, so it is never included.
  std::fill(clear + clauses_.features(), clear + half_, 0);
  std::copy_n(set, half_, clear + half_);
}

void FuzzyMachine::step(size_t clause, const AutomataSteps& steps) {
  const std::span automata(&automata_[clause * 2 * half_], 2 * half_);
  for (const Row literal :
       std::span(crossed_).first(kernels().step_automata(automata, steps, crossed_.data()))) {
    const int change = automata[literal] >= 0 ? 1 : -1;
    if (literals_[clause] + change > kMostLiterals) {
      automata[literal] = -1;
      continue;
    }
    literals_[clause] += change;
    const bool negated = literal >= half_;
    if (!negated) clauses_.base[clause] += change;
    clauses_.changes[(literal - (negated ? half_ : 0)) * clauses_.size() + clause] +=
        negated ? change : -change;
  }
}

void FuzzyMachine::note_weights() {
  const auto share = static_cast<float>(
      std::min(1.0, kLessonsAMean / (kAveragedShare * static_cast<double>(lessons_))));
  for (size_t i = 0; i < mean_weights_.size(); ++i)
    mean_weights_[i] += share * (static_cast<float>(clauses_.weights[i]) - mean_weights_[i]);
}

FuzzyClauses FuzzyMachine::clauses() const {
  FuzzyClauses averaged = clauses_;
  if (lessons_ < kLessonsAMean) return averaged;
  std::ranges::transform(mean_weights_, averaged.weights.begin(),
                         [](float mean) { return static_cast<std::int16_t>(std::lround(mean)); });
  return averaged;
}

}  // namespace fsee
