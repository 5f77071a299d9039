#include "fsee/model/normal_equations.hpp"

#include <cmath>

#include "fsee/bits/kernels.hpp"

namespace fsee {
namespace {

using Solution = NormalEquations::Solution;

// A Cholesky factorisation that stops after the first `count` unknowns.
class Elimination {
 public:
  Elimination(NormalEquations equations, size_t count)
      : rows_(std::move(equations.products)), count_(count) {
    const size_t width = rows_.columns();
    const auto subtract_rows = kernels().subtract_rows;
    std::vector<double> above;
    std::vector<double> unexplained(width);  // the diagonal, less the factor's rows so far
    for (size_t i = 0; i < width; ++i) unexplained[i] = rows_[i][i];
    pivots_.reserve(count);
    above.reserve(count);
    for (size_t i = 0; i < width; ++i) {
      if (i < count && unexplained[i] <= equations.floors[i]) continue;
      above.resize(pivots_.size());
      for (size_t k = 0; k < above.size(); ++k) above[k] = rows_[k][i];
      const auto row = rows_[i].subspan(i);
      subtract_rows(&rows_[0][i], width, above, row);
      if (i >= count) continue;
      const double scale = 1 / std::sqrt(unexplained[i]);
      for (double& value : row) value *= scale;
      for (size_t j = i; j < width; ++j) unexplained[j] -= row[j - i] * row[j - i];
      if (pivots_.size() < i) std::ranges::copy(row, &rows_[pivots_.size()][i]);
      pivots_.push_back(i);
    }
    rest_.products = Matrix(width - count, width - count);
    for (size_t i = count; i < width; ++i)
      std::ranges::copy(rows_[i].subspan(i), &rest_.products[i - count][i - count]);
    rest_.floors.assign(equations.floors.data() + count, equations.floors.data() + width - 1);
  }

  // The equations of the unknowns that were not eliminated (the Schur complement).
  NormalEquations& rest() { return rest_; }

  // Back-substitutes: given the remaining unknowns' `values`, prepends the eliminated ones' values.
  void complete(std::vector<double>& values) const {
    values.insert(values.begin(), count_, 0);
    for (size_t k = pivots_.size(); k-- > 0;) {
      const size_t i = pivots_[k];
      const auto later = std::span(values).subspan(i + 1);
      values[i] = (rows_[k].back() - dot(later, rows_[k].subspan(i + 1))) / rows_[k][i];
    }
  }

 private:
  Matrix rows_;  // row k is the factor's row for unknown pivots_[k]; dependent unknowns have none
  size_t count_;
  std::vector<size_t> pivots_;
  NormalEquations rest_;
};

// The same equations, with the first `count` unknowns moved behind the others.
NormalEquations rotated(const NormalEquations& equations, size_t count) {
  const size_t size = equations.size();
  const size_t others = size - count;
  NormalEquations result{Matrix(size + 1, size + 1), equations.floors};
  std::rotate(result.floors.data(), result.floors.data() + count, result.floors.data() + size);
  for (size_t i = 0; i < size; ++i) {
    const auto row = equations.products[i];
    const size_t to = i < count ? i + others : i - count;
    std::ranges::copy(row.first(i < count ? count : size).subspan(i), &result.products[to][to]);
    for (size_t j = 0; i < count && j < others; ++j) result.products[j][to] = row[count + j];
    result.products[to][size] = row[size];
  }
  result.products[size][size] = equations.products[size][size];
  return result;
}

// `solve_each_block_last` for blocks [first, last), whose unknowns are all that `equations` hold.
std::vector<Solution> solve_blocks(NormalEquations equations, std::span<const size_t> starts,
                                   size_t first, size_t last, const BlockSolver& solve) {
  if (last - first == 1) return solve(first, equations);
  const size_t half = (starts[first] + starts[last]) / 2;
  size_t middle = first + 1;
  while (middle + 1 < last && starts[middle] + starts[middle + 1] < 2 * half) ++middle;
  const size_t early = starts[middle] - starts[first];
  const size_t late = starts[last] - starts[middle];

  Elimination of_late(rotated(equations, early), late);
  auto solutions = solve_blocks(std::move(of_late.rest()), starts, first, middle, solve);
  for (auto& [values, error] : solutions) {
    of_late.complete(values);
    std::rotate(values.data(), values.data() + late, values.data() + values.size());
  }
  Elimination of_early(std::move(equations), early);
  for (Solution& solution : solve_blocks(std::move(of_early.rest()), starts, middle, last, solve))
    of_early.complete(solutions.emplace_back(std::move(solution)).values);
  return solutions;
}

}  // namespace

NormalEquations NormalEquations::merged(const std::vector<std::vector<size_t>>& groups) const {
  const size_t count = groups.size();
  NormalEquations result{Matrix(count + 1, count + 1), std::vector<double>(count)};
  std::vector<double> sums(size() + 1);  // the products of one group's column with all the columns
  for (size_t g = 0; g < count; ++g) {
    std::ranges::fill(sums, 0);
    for (const size_t i : groups[g]) {
      for (size_t j = 0; j < i; ++j) sums[j] += products[j][i];
      for (size_t j = i; j < sums.size(); ++j) sums[j] += products[i][j];
      result.floors[g] += floors[i];
    }
    for (size_t h = g; h < count; ++h)
      result.products[g][h] = sum_of(groups[h], [&](size_t i) { return sums[i]; });
    result.products[g][count] = sums.back();
  }
  result.products[count][count] = products[size()][size()];
  return result;
}

Solution least_squares_solution(NormalEquations equations) {
  const size_t size = equations.size();
  Elimination all(std::move(equations), size);
  Solution solution{.squared_error = std::max(0.0, all.rest().products[0][0])};
  all.complete(solution.values);
  return solution;
}

std::vector<Solution> solve_each_block_last(NormalEquations equations,
                                            std::span<const size_t> starts,
                                            const BlockSolver& solve) {
  if (starts.size() < 2) return {};
  return solve_blocks(std::move(equations), starts, 0, starts.size() - 1, solve);
}

}  // namespace fsee
