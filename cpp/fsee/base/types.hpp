// The basic types of the C++ core, and its limits on the size of data.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <vector>

#include "fsee/base/sequences.hpp"
#include "fsee/base/statistics.hpp"

namespace fsee {

using std::size_t;

using Code = std::uint16_t;       // a feature's value, from 0 to its arity - 1
using Row = std::uint32_t;        // a row number, or a count of rows
using Subset = std::vector<int>;  // feature numbers, ascending unless stated otherwise

inline constexpr int kMaxArity = 65'535;
inline constexpr size_t kMaxRows = 100'000'000;
inline constexpr size_t kMaxFeatures = 1'000'000;
inline constexpr int kMaxOrder = 16;

// Thrown before the allocation that would pass a memory budget.
struct OverBudget : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void require(bool holds, const char* message) {
  if (!holds) throw std::invalid_argument(message);
}

// Throws `OverBudget` if `bytes` exceeds `budget`. Doubles keep huge sizes from overflowing.
void require_memory(double bytes, double budget, const char* what);

}  // namespace fsee
