#include "fsee/base/cholesky.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace fsee {
namespace {

// to -= times * from, past `first`.
void subtract(std::span<double> to, double times, std::span<const double> from, size_t first) {
  if (times == 0) return;
  for (size_t i = first; i < to.size(); ++i) to[i] -= times * from[i];
}

}  // namespace

double dot(std::span<const double> a, std::span<const double> b) {
  std::array<double, 4> sums{};  // independent, so that they overlap
  size_t i = 0;
  for (; i + sums.size() <= a.size(); i += sums.size()) {
    for (size_t k = 0; k < sums.size(); ++k) sums[k] += a[i + k] * b[i + k];
  }
  for (; i < a.size(); ++i) sums[0] += a[i] * b[i];
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

Cholesky::Cholesky(Matrix a, std::span<const double> floors) : upper_(std::move(a)) {
  for (size_t i = 0; i < size(); ++i) {
    const auto row = upper_[i];
    const double scale = row[i] > floors[i] ? 1 / std::sqrt(row[i]) : 0;
    for (size_t j = i; j < size(); ++j) row[j] *= scale;
    for (size_t j = i + 1; j < size(); ++j) subtract(upper_[j], row[j], row, j);
  }
}

size_t Cholesky::rank() const {
  size_t count = 0;
  for (size_t i = 0; i < size(); ++i) count += static_cast<size_t>(kept(i));
  return count;
}

void Cholesky::whiten(std::span<double> b) const {
  for (size_t i = 0; i < size(); ++i) {
    b[i] = kept(i) ? b[i] / upper_[i][i] : 0;
    subtract(b, b[i], upper_[i], i + 1);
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
