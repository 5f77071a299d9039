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

  // The upper triangle of the Gram matrix [X y]'[X y], for the design matrix X and the target y.
  Matrix products;
  // By unknown: a Cholesky pivot at or below this marks it as collinear, and it is left at zero.
  std::vector<double> floors;

  size_t size() const { return floors.size(); }
  // The equations with one unknown for each group, whose column is the sum of the group's columns.
  NormalEquations merged(const std::vector<std::vector<size_t>>& groups) const;
};

NormalEquations::Solution least_squares_solution(NormalEquations equations);

// Takes the index of a block of unknowns, and its equations with all other unknowns eliminated.
// Returns any number of candidate values for the block, each with its squared error.
using BlockSolver =
    std::function<std::vector<NormalEquations::Solution>(size_t, const NormalEquations&)>;

// Calls `solve` in order on each block b, the unknowns from starts[b] to starts[b + 1], and extends
// each candidate that it returns with the least-squares values of all other unknowns. Eliminating
// half of the blocks at a time makes the cost about three full solves, for any number of blocks.
std::vector<NormalEquations::Solution> solve_each_block_last(NormalEquations equations,
                                                             std::span<const size_t> starts,
                                                             const BlockSolver& solve);

}  // namespace fsee
