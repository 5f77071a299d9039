#include <cmath>

#include "fsee/fuzzy/machine.hpp"
#include "paths.hpp"
#include "random_problems.hpp"

using namespace fsee;

namespace {

int from_to(int low, int high, Random& random) {
  return low + static_cast<int>(random.below(high - low + 1));
}

Samples samples_of(const std::vector<Code>& bits, size_t features) {
  Samples samples(features);
  samples.append(std::vector<std::uint8_t>(bits.begin(), bits.end()));
  return samples;
}

}  // namespace

TEST_CASE("a fuzzy clause votes with its tolerance less its false literals") {
  Random random(1);
  constexpr size_t kClauses = 2 * kClauseChunk, kClasses = 3, kRows = 5;
  for (const size_t features : {1, 32, 75}) {
    const auto bits = random_rows(std::vector(features, 2), kRows, random);
    FuzzyClauses clauses{5, Aligned<std::uint8_t>(kClauses),
                         Aligned<std::uint8_t>(kClauses * features),
                         Aligned<std::int16_t>(kClauses * kClasses)};
    for (auto& weight : clauses.weights) weight = from_to(-kMostWeight, kMostWeight, random);
    std::vector<double> expected(kRows * kClasses);
    for (size_t c = 0; c < kClauses; ++c) {
      std::vector<int> failures(kRows);
      for (size_t f = 0; f < features; ++f) {
        if (random.below(10) > 0) continue;
        const bool wants = random.below(2) == 1;
        clauses.base[c] += wants;
        clauses.changes[f * kClauses + c] = wants ? 255 : 1;
        for (size_t r = 0; r < kRows; ++r) failures[r] += bits[r * features + f] != wants;
      }
      for (size_t i = 0; i < expected.size(); ++i)
        expected[i] +=
            std::max(0, 5 - failures[i / kClasses]) * clauses.weights[i % kClasses * kClauses + c];
    }
    on_every_path([&] {
      std::vector<double> sums(expected.size());
      clauses.class_sums(samples_of(bits, features), 2, sums);
      CHECK(sums == expected);
    });
  }
}

TEST_CASE("fuzzy automata step within their ends, and their crossings are listed") {
  Random random(2);
  for (const size_t size : {kAutomataChunk, 70 * kAutomataChunk}) {
    std::vector<std::int8_t> before(size), marks(size), others(size), expected(size);
    std::vector<Row> crossings;
    for (size_t l = 0; l < size; ++l) {
      const int state = from_to(-kMostState, kMostState, random), kind = random.below(3);
      before[l] = state, marks[l] = -(kind == 0), others[l] = -(kind == 1);
      const int step = kind == 0 ? -4 : kind == 2 ? 0 : state < 0 ? 3 : 5;
      expected[l] = std::clamp<int>(state + step, -kMostState, kMostState);
      if ((state < 0) != (expected[l] < 0)) crossings.push_back(l);
    }
    on_every_path([&] {
      auto automata = before;
      std::vector<Row> crossed(size);
      crossed.resize(kernels().step_automata(automata, {marks.data(), others.data(), -4, 3, 5},
                                             crossed.data()));
      CHECK(automata == expected);
      CHECK(crossed == crossings);
    });
  }
}

TEST_CASE("a lesson draws clauses by the gap between their weights, then moves those") {
  Random random(3);
  constexpr size_t kClauses = 2 * kClauseChunk;
  std::vector<std::int16_t> outputs(kClauses), own(kClauses), rival(kClauses);
  std::vector<float> uniforms(kClauses);
  double gaps = 1;
  for (size_t c = 0; c < kClauses; ++c) {
    outputs[c] = std::max(0, from_to(-16, 16, random));
    own[c] = std::min<int>(kMostWeight, from_to(-kMostWeight, 2 * kMostWeight, random));
    rival[c] = std::max<int>(-kMostWeight, from_to(-2 * kMostWeight, kMostWeight, random));
    uniforms[c] = random.uniform();
    gaps += std::abs(own[c] - rival[c]);
  }
  auto raised = own, lowered = rival;
  std::vector<Row> expected;
  for (size_t c = 0; c < kClauses; ++c) {
    const double share = 0.5 * (own[c] - rival[c]) / (gaps / kClauses);
    if (uniforms[c] < (outputs[c] > 0 ? std::abs(share) : share / 4))
      expected.push_back(2 * c + (share > 0));
    raised[c] = std::min<int>(kMostWeight, own[c] + (outputs[c] + 22) / 32);
    lowered[c] = std::max<int>(-kMostWeight, rival[c] - (outputs[c] + 22) / 32);
  }
  on_every_path([&] {
    auto up = own, down = rival;
    std::vector<Row> drawn(kClauses);
    const Lesson lesson{outputs, up.data(), down.data(), 0.5, 0.25, uniforms.data(), 22};
    drawn.resize(kernels().weigh_and_draw(lesson, drawn.data()));
    CHECK(drawn == expected);
    CHECK(up == raised);
    CHECK(down == lowered);
  });
}

TEST_CASE("a fuzzy machine learns an exclusive or, alike on every path") {
  Random random(4);
  constexpr size_t kFeatures = 9, kRows = 300;
  const auto bits = random_rows(std::vector(kFeatures, 2), kRows, random);
  const Samples samples = samples_of(bits, kFeatures);
  std::vector<Code> y(kRows);
  for (size_t r = 0; r < kRows; ++r) y[r] = bits[r * kFeatures] ^ bits[r * kFeatures + 8];
  const std::vector<double> weights(kRows, 1);
  std::vector<double> first;
  on_every_path([&] {
    FuzzyMachine machine(kFeatures, 2, default_fuzzy_settings(kFeatures, kClauseChunk), 0, 1e9);
    for (int epoch = 0; epoch < 5; ++epoch)
      machine.train_epoch(samples, {.outcome = {y, 2}, .weights = weights});
    std::vector<double> sums(2 * kRows);
    machine.clauses().class_sums(samples, 1, sums);
    size_t right = 0;
    for (size_t r = 0; r < kRows; ++r) right += (sums[2 * r + 1] > sums[2 * r]) == y[r];
    CHECK(right >= kRows * 99 / 100);
    if (first.empty()) first = sums;
    CHECK(sums == first);
  });
}
