// How far a search for interactions may go, and what stopped it.
#pragma once

#include "fsee/base/parallel.hpp"

namespace fsee {

enum class Method : std::uint8_t { kAuto, kSweep, kTsetlin };

struct BoundarySettings {
  Method method = Method::kAuto;
  double alpha = 0.01;
  int max_order = 0;  // 0 leaves it to the work budget
  int threads = 1;
  std::uint64_t seed = 0;
  Watch* watch = nullptr;
};

// What kept the sweeps from the next order.
enum class Limit : std::uint8_t {
  kExact,     // nothing was left to explain
  kColumns,   // every set of the remaining columns was searched
  kRows,      // too few rows
  kMaxOrder,  // the caller's `max_order`
  kTime,      // the watch was stopped
  kWork,      // the work budget
  kClauses,   // there were no sweeps, since only clauses were asked for
};

}  // namespace fsee
