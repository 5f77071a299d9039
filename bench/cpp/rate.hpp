#pragma once

#include <benchmark/benchmark.h>

#include <string>

#include "fsee/bits/kernels.hpp"

// Reports `each` units of work an iteration as a rate, with the SIMD path that did them.
inline void report_rate(benchmark::State& state, const char* unit, double each) {
  state.counters[unit] = {each, benchmark::Counter::kIsIterationInvariantRate};
  state.SetLabel(std::string(fsee::kernels().name));
}
