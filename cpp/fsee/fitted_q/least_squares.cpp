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

std::pair<double, std::vector<double>> LeastSquares::centred_fit(
    std::vector<double> targets) const {
  double mean = 0;
  for (const Row i : rows_) mean += targets[i] / static_cast<double>(rows_.size());
  for (double& target : targets) target -= mean;
  return {mean, coefficients(targets)};
}

std::vector<double> LeastSquares::residuals(const std::vector<double>& targets) const {
  const auto [mean, weights] = centred_fit(targets);
  std::vector<double> left(targets.size());
  for (const Row i : rows_) left[i] = targets[i] - mean - design_.product(i, weights);
  return left;
}

}  // namespace fsee
