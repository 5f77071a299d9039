// Random streams. The standard distributions differ between libraries, so none is used: one seed
// gives one result everywhere.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

namespace fsee {

// SplitMix64. Streams with different labels are independent, so parallel work takes one stream a
// task and does not depend on which thread runs it.
class Random {
 public:
  explicit Random(std::uint64_t seed, std::uint64_t label = 0)
      : state_(mix(mix(seed + kStep) + label)) {}

  std::uint64_t bits() { return mix(state_ += kStep); }
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  std::uint32_t below(std::uint64_t bound) { return ((bits() >> 32) * bound) >> 32; }

  template <class T>
  void shuffle(std::span<T> items) {
    for (auto i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  static constexpr std::uint64_t kStep = 0x9e3779b97f4a7c15;

  static std::uint64_t mix(std::uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  std::uint64_t state_;
};

}  // namespace fsee
