// Least squares by elimination, which lets regressions that share columns share their work.
#pragma once

#include <functional>

#include "fsee/math/cholesky.hpp"

namespace fsee {

struct NormalEquations {
  struct Solution {
    std::vector<double> values;
    double squared_error = 0;
  };

  // The inner products of the unknowns' columns and, last, of the target: the upper triangle only.
  Matrix products;
  // An unknown whose pivot is at most its floor depends on the earlier ones, and is left at zero.
  std::vector<double> floors;

  size_t size() const { return floors.size(); }
  // The equations with one unknown for each group, whose column is the sum of the group's columns.
  NormalEquations merged(const std::vector<std::vector<size_t>>& groups) const;
};

NormalEquations::Solution least_squares_solution(NormalEquations equations);

// Given a block's number, and its equations once all other unknowns are eliminated, this returns
// any number of settings of the block's unknowns, each with the error that it leaves.
using BlockSolver =
    std::function<std::vector<NormalEquations::Solution>(size_t, const NormalEquations&)>;

// Block b has the unknowns from starts[b] to starts[b + 1]. Calls `solve` on each block in order,
// and completes each setting with the best values of all other unknowns. Half of the blocks are
// eliminated at a time, so all this costs about three solutions, however many blocks there are.
std::vector<NormalEquations::Solution> solve_each_block_last(NormalEquations equations,
                                                             std::span<const size_t> starts,
                                                             const BlockSolver& solve);

}  // namespace fsee
