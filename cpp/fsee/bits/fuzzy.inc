// The fuzzy Tsetlin machine's SIMD kernels, documented in kernels.hpp.

using Bytes = Wide::Bytes;

FSEE_INLINE Bytes load_bytes(const void* from) {
  Bytes value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

FSEE_TARGET void add_failures(const FailureTable& table, std::span<const Word> sample, Row* scratch,
                              std::uint8_t* failures) {
  Lanes features{};
  for (size_t j = 0; j < kWidth; ++j) features[j] = j;
  Row* end = scratch;
  for (const Word word : sample) {
    for (size_t from = 0; from < kWordBits; from += kWidth, features += kWidth) {
      const Word bits = (word >> from) & ((1U << kWidth) - 1);
      const Lanes set = compress(features, bits);
      std::memcpy(end, &set, sizeof set);
      end += __builtin_popcount(bits);
    }
  }
  constexpr size_t kAtOnce = 8;  // the number of vector sums that fit in registers
  for (size_t first = 0; first < table.clauses; first += kAtOnce * sizeof(Bytes)) {
    Wide::Octets sums[kAtOnce];
    std::memcpy(sums, table.base + first, sizeof sums);
    for (const Row* feature = scratch; feature != end; ++feature) {
      const std::uint8_t* row = table.changes + *feature * table.clauses + first;
#pragma GCC unroll 8
      for (size_t v = 0; v < kAtOnce; ++v)
        sums[v] += Wide::Octets(load_bytes(row + v * sizeof(Bytes)));
    }
    std::memcpy(failures + first, sums, sizeof sums);
  }
}

FSEE_TARGET void fuzzy_votes(std::span<const std::uint8_t> failures, std::uint8_t tolerance,
                             const std::int16_t* weights, std::int16_t* __restrict outputs,
                             std::span<std::int32_t> sums) {
  for (size_t c = 0; c < failures.size(); ++c)
    outputs[c] = static_cast<std::uint8_t>(tolerance - std::min(failures[c], tolerance));
  for (std::int32_t& out : sums) {
    std::int32_t sum = 0;
    for (size_t c = 0; c < failures.size(); ++c) sum += weights[c] * outputs[c];
    out = sum;
    weights += failures.size();
  }
}

FSEE_TARGET size_t weigh_and_draw(const Lesson& lesson, Row* drawn) {
  std::int16_t* __restrict const target = lesson.target;
  std::int16_t* __restrict const rival = lesson.rival;
  const std::int16_t* __restrict const outputs = lesson.outputs.data();
  const size_t clauses = lesson.outputs.size();
  std::int32_t total = 1;
  for (size_t c = 0; c < clauses; ++c)
    total += std::abs(static_cast<std::int16_t>(target[c] - rival[c]));
  const float firing =
      lesson.firing_chance * static_cast<float>(clauses) / static_cast<float>(total);
  const float silent = firing * lesson.silent_share;
  Row* next = drawn;
  for (size_t first = 0; first < clauses; first += kClauseChunk) {
    alignas(64) std::int8_t marks[kClauseChunk];
    for (size_t c = 0; c < kClauseChunk; ++c) {
      const auto lead = static_cast<float>(target[first + c] - rival[first + c]);
      const float chance = outputs[first + c] > 0 ? std::abs(lead) * firing : lead * silent;
      marks[c] = chance > lesson.uniforms[first + c] ? -1 : 0;
    }
    for (size_t at = 0; at < kClauseChunk; at += sizeof(Bytes)) {
      for (auto bits = signs(load_bytes(marks + at)); bits != 0; bits &= bits - 1) {
        const size_t c = first + at + __builtin_ctzll(bits);
        *next++ = 2 * c + (target[c] > rival[c] ? 1 : 0);
      }
    }
  }
  const std::int16_t rounding = lesson.rounding;
  for (size_t c = 0; c < clauses; ++c) {
    const auto step =
        static_cast<std::int16_t>(static_cast<std::int16_t>(outputs[c] + rounding) >> kWeightShift);
    target[c] = std::min<std::int16_t>(static_cast<std::int16_t>(target[c] + step), kMostWeight);
    rival[c] = std::max<std::int16_t>(static_cast<std::int16_t>(rival[c] - step), -kMostWeight);
  }
  return next - drawn;
}

FSEE_TARGET size_t step_automata(std::span<std::int8_t> automata, const AutomataSteps& steps,
                                 Row* crossed) {
  const Bytes highest = Bytes{} + kMostState;
  const Bytes marked = Bytes{} + steps.marked;
  const Bytes excluded = Bytes{} + steps.excluded;
  const Bytes included = Bytes{} + steps.included;
  const std::int8_t* const marks = steps.marks;
  const std::int8_t* const others = steps.others;
  Row* next = crossed;
  // Automata seldom flip between include and exclude, so flips are listed after a branchless loop.
  constexpr size_t kVectors = 64;
  for (size_t first = 0; first < automata.size(); first += kVectors * sizeof(Bytes)) {
    std::uint64_t flips[kVectors];
    std::uint64_t any = 0;
    const size_t count = std::min(kVectors, (automata.size() - first) / sizeof(Bytes));
    for (size_t v = 0; v < count; ++v) {
      const size_t at = first + v * sizeof(Bytes);
      const Bytes before = load_bytes(&automata[at]);
      Bytes after = before + ((load_bytes(marks + at) & marked) |
                              (load_bytes(others + at) & (before < 0 ? excluded : included)));
      after = after > highest ? highest : after;
      after = after < -highest ? -highest : after;
      std::memcpy(&automata[at], &after, sizeof after);
      flips[v] = signs(before ^ after);
      any |= static_cast<std::uint64_t>(flips[v] != 0) << v;
    }
    for (; any != 0; any &= any - 1) {
      const size_t v = __builtin_ctzll(any);
      for (auto bits = flips[v]; bits != 0; bits &= bits - 1)
        *next++ = first + v * sizeof(Bytes) + __builtin_ctzll(bits);
    }
  }
  return next - crossed;
}
