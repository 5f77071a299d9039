// A transition table without its zeros, such as that of a position on a chain or a grid.
#pragma once

#include <memory>
#include <span>

#include "fsee/base/types.hpp"

namespace fsee {

// Every row is padded with zero chances to the `width` of the fullest.
struct SparseTable {
  size_t width = 0;
  std::vector<std::uint32_t> values;  // the next values, by row
  std::vector<double> chances;
  // The ends of the runs of rows in which each is the one before, moved on by one value.
  std::vector<size_t> run_ends;

  void find_runs();
};

// `table` has rows of `arity` chances. Null if over a quarter of some row is not zero.
std::shared_ptr<const SparseTable> sparse_table(std::span<const double> table, size_t arity);

}  // namespace fsee
