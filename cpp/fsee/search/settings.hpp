// How far a search for interactions may go, and what stopped it.
#pragma once

#include "fsee/base/parallel.hpp"

namespace fsee {

enum class Method : std::uint8_t { kAuto, kSweep, kTsetlin };

struct BoundarySettings {
  Method method = Method::kAuto;
  double alpha = 0.01;
  int max_order = 0;  // the most columns in an interaction; 0 lets the work budget decide
  int threads = 1;
  std::uint64_t seed = 0;
  Watch* watch = nullptr;
  size_t size =
      0;  // the number of columns to keep, significant or not; 0 keeps the significant ones
};

// Why the search for interactions did not go on to larger sets of columns.
enum class Limit : std::uint8_t {
  kExact,     // nothing was left to explain
  kColumns,   // every set of the remaining columns was searched
  kRows,      // too few rows
  kMaxOrder,  // the caller's `max_order`
  kTime,      // the search was told to stop, as by a time limit
  kWork,      // larger sets would exceed the budget of CPU cycles
  kClauses,   // only Tsetlin clauses were asked for, so no exhaustive search ran
};

}  // namespace fsee
