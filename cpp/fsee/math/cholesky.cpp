#include "fsee/math/cholesky.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "fsee/bits/kernels.hpp"

namespace fsee {

double dot(std::span<const double> a, std::span<const double> b) {
  std::array<double, 4> sums{};  // separate partial sums, so that the additions overlap
  size_t i = 0;
  for (; i + sums.size() <= a.size(); i += sums.size()) {
    for (size_t k = 0; k < sums.size(); ++k) sums[k] += a[i + k] * b[i + k];
  }
  for (; i < a.size(); ++i) sums[0] += a[i] * b[i];
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

Cholesky::Cholesky(Matrix a, std::span<const double> floors) : upper_(std::move(a)) {
  std::vector<double> above;
  for (size_t i = 0; i < size(); ++i) {
    const auto row = upper_[i].subspan(i);
    above.resize(i);
    for (size_t k = 0; k < i; ++k) above[k] = upper_[k][i];
    kernels().subtract_rows(&upper_[0][i], size(), above, row);
    const double scale = row[0] > floors[i] ? 1 / std::sqrt(row[0]) : 0;
    for (double& value : row) value *= scale;
  }
}

size_t Cholesky::rank() const {
  size_t count = 0;
  for (size_t i = 0; i < size(); ++i) count += static_cast<size_t>(kept(i));
  return count;
}

void Cholesky::whiten(std::span<double> b) const {
  constexpr size_t kRun = 16;  // the most doubles that `subtract_rows` handles at once
  for (size_t first = 0; first < size(); first += kRun) {
    const size_t last = std::min(size(), first + kRun);
    kernels().subtract_rows(&upper_[0][first], size(), b.first(first),
                            b.subspan(first, last - first));
    for (size_t i = first; i < last; ++i) {
      b[i] = kept(i) ? b[i] / upper_[i][i] : 0;
      for (size_t j = i + 1; j < last; ++j) b[j] -= b[i] * upper_[i][j];
    }
  }
}

void Cholesky::unwhiten(std::span<double> b) const {
  for (size_t i = size(); i-- > 0;) {
    b[i] = kept(i) ? (b[i] - dot(upper_[i].subspan(i + 1), b.subspan(i + 1))) / upper_[i][i] : 0;
  }
}

std::vector<double> Cholesky::solve(std::vector<double> b) const {
  whiten(b);
  unwhiten(b);
  return b;
}

}  // namespace fsee
