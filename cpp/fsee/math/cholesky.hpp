// Solves small dense symmetric systems by Cholesky. Sums run in a fixed order, so results repeat.
#pragma once

#include <span>

#include "fsee/base/types.hpp"

namespace fsee {

class Matrix {
 public:
  Matrix() = default;
  Matrix(size_t rows, size_t columns) : rows_(rows), columns_(columns), values_(rows * columns) {}

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  std::span<double> operator[](size_t row) { return {values_.data() + row * columns_, columns_}; }
  std::span<const double> operator[](size_t row) const {
    return {values_.data() + row * columns_, columns_};
  }

 private:
  size_t rows_ = 0, columns_ = 0;
  std::vector<double> values_;
};

double dot(std::span<const double> a, std::span<const double> b);

// Factors A = U' U. A column whose pivot is at most its entry in `floors` is (nearly) a linear
// combination of the earlier ones. It is dropped, and is zero in every solution.
class Cholesky {
 public:
  Cholesky() = default;
  // Reads the upper triangle of `a`.
  Cholesky(Matrix a, std::span<const double> floors);

  size_t size() const { return upper_.rows(); }
  size_t rank() const;
  bool kept(size_t direction) const { return upper_[direction][direction] > 0; }
  // Row i of the upper triangular factor, from the diagonal on.
  std::span<const double> row(size_t i) const { return upper_[i].subspan(i); }

  // `whiten` sets b to U'^-1 b (squared norm b' A^-1 b), `unwhiten` to U^-1 b; `solve` is A^-1 b.
  void whiten(std::span<double> b) const;
  void unwhiten(std::span<double> b) const;
  std::vector<double> solve(std::vector<double> b) const;

 private:
  Matrix upper_;
};

}  // namespace fsee
