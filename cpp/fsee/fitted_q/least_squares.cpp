#include "fsee/fitted_q/least_squares.hpp"

#include "fsee/fitted_q/constants.hpp"
#include "fsee/terms/response.hpp"

namespace fsee {

LeastSquares::LeastSquares(const Design& design, std::vector<Row> rows)
    : design_(design),
      rows_(std::move(rows)),
      gram_(design.gram(rows_, std::vector(design.points(), 1.0))) {
  add_ridge(1 / fitted::kSharedVariance);
}

void LeastSquares::add_ridge(double ridge) {
  for (size_t f = 0; f < design_.width(); ++f) gram_[f][f] += ridge;
  factor_ = Cholesky(gram_, std::vector<double>(design_.width()));
}

LeastSquares LeastSquares::shrunk(double ridge) const {
  LeastSquares copy = *this;
  copy.add_ridge(ridge);
  return copy;
}

LeastSquares::LeastSquares(const Design& design)
    : LeastSquares(design, rows_up_to(design.points())) {}

std::vector<double> LeastSquares::coefficients(std::span<const double> targets) const {
  std::vector<double> sums(design_.width());
  for (const Row i : rows_) {
    for (size_t f = 0; f < sums.size(); ++f) sums[f] += targets[i] * design_.row(i)[f];
  }
  return factor_.solve(std::move(sums));
}

std::vector<double> LeastSquares::residuals(std::vector<double> targets) const {
  // The mean comes off first, since the ridge would leave some of it in the residuals.
  double mean = 0;
  for (const Row i : rows_) mean += targets[i] / static_cast<double>(rows_.size());
  for (double& target : targets) target -= mean;
  const std::vector<double> weights = coefficients(targets);
  std::vector<double> left(targets.size());
  for (const Row i : rows_) left[i] = targets[i] - design_.product(i, weights);
  return left;
}

}  // namespace fsee
