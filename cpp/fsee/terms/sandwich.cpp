#include "fsee/terms/sandwich.hpp"

#include <algorithm>

#include "fsee/base/parallel.hpp"
#include "fsee/terms/constants.hpp"
#include "fsee/terms/moments.hpp"

namespace fsee {
namespace {

using namespace terms;

// The jackknife's variance of a term's orthonormal directions, over units that are rows or groups.
class Jackknife {
 public:
  explicit Jackknife(size_t directions)
      : variance_(directions, directions), concentration_(directions), change_(directions) {}

  // A unit's sums of z e and of w z^2, for each direction z and the errors e that the term leaves.
  // The second is its leverage, and without the unit its errors would be 1 / (1 - that) as large.
  void add(std::span<const double> scores, std::span<const double> leverages) {
    ++units_;
    for (size_t j = 0; j < change_.size(); ++j) {
      change_[j] = scores[j] / std::max(1 - leverages[j], kCandidateCollinear);
      concentration_[j] += leverages[j] * leverages[j];
    }
    for (size_t i = 0; i < change_.size(); ++i) {
      for (size_t j = i; j < change_.size(); ++j) variance_[i][j] += change_[i] * change_[j];
    }
  }

  // Each direction gives a t, with Satterthwaite's degrees of freedom: the number of units that it
  // rests on, less one and less the share that earlier directions used. (v - 1/2) ln(1 + t^2 / v)
  // is then close to chi-squared.
  double statistic(std::vector<double> estimate, double inflation, double least_variance) {
    for (size_t j = 0; j < estimate.size(); ++j) variance_[j][j] += least_variance;
    Cholesky(variance_, std::vector<double>(estimate.size())).whiten(estimate);
    double total = 0;
    for (size_t j = 0; j < estimate.size(); ++j) {
      const double freedom = (1 / concentration_[j] - 1) * (1 - static_cast<double>(j) / units_);
      if (freedom > 0.5)
        total += (freedom - 0.5) * std::log1p(estimate[j] * estimate[j] / inflation / freedom);
    }
    return total;
  }

 private:
  Matrix variance_;
  std::vector<double> concentration_, change_;
  double units_ = 0;
};

// Each row of the result weighs the term's functions and then the model's, to give one of the
// term's directions with the model's part taken out and with unit information.
Matrix orthonormal_directions(const EquationFit& fit, const Moments& term,
                              const Cholesky& information) {
  const size_t size = term.basis.size();
  Matrix directions(information.rank(), size + term.cross.columns());
  for (size_t j = 0, next = 0; j < size; ++j) {
    if (!information.kept(j)) continue;
    const auto own = directions[next].first(size);
    const auto rest = directions[next++].subspan(size);
    own[j] = 1;
    information.unwhiten(own);
    for (size_t i = 0; i <= j; ++i) {
      for (size_t k = 0; k < rest.size(); ++k) rest[k] -= own[i] * term.cross[i][k];
    }
    fit.hessian().unwhiten(rest);
  }
  return directions;
}

Significance sandwich(const Regression& model, const EquationFit& fit, Panel& panel, Strips basis,
                      Moments term) {
  const Response& response = model.response();
  accumulate(fit, panel, basis, {&term, 1});
  const Cholesky information = residualise(fit, response.logistic, term);
  const Matrix directions = orthonormal_directions(fit, term, information);
  const size_t size = directions.rows();
  std::vector<double> estimate;
  for (size_t j = 0; j < information.size(); ++j) {
    if (information.kept(j)) estimate.push_back(term.score[j]);
  }
  Basis all = term.basis;
  all.insert(all.end(), basis.begin(), basis.end());

  const bool grouped = !response.groups.empty();
  Matrix units(grouped ? std::ranges::max(response.groups) + 1 : 1, 2 * size);
  std::vector<bool> seen(units.rows());
  Jackknife jackknife(size);
  std::vector<Strip> z(size);
  for (size_t s = 0; s < fit.equation().y.size(); ++s) {
    const auto rows = fit.equation().rows_of(s);
    checkpoint();
    panel.fill(rows);
    for (size_t j = 0; j < size; ++j)
      kernels().combine(all, directions[j].data(), rows.size(), z[j]);
    for (size_t i = 0; i < rows.size(); ++i) {
      const double weight = fit.weight(s).value[i];
      double error = fit.residual(s).value[i];
      for (size_t j = 0; j < size; ++j) error -= weight * estimate[j] * z[j].value[i];
      const Row unit = grouped ? response.groups[rows[i]] : 0;
      const auto sums = units[unit];
      for (size_t j = 0; j < size; ++j) {
        sums[j] += z[j].value[i] * error;
        sums[size + j] += weight * z[j].value[i] * z[j].value[i];
      }
      seen[unit] = grouped;
      if (grouped) continue;
      jackknife.add(sums.first(size), sums.subspan(size));
      std::ranges::fill(sums, 0);
    }
  }
  for (size_t unit = 0; unit < units.rows(); ++unit) {
    if (seen[unit]) jackknife.add(units[unit].first(size), units[unit].subspan(size));
  }
  const auto rows = static_cast<double>(fit.equation().rows.size());
  const double inflation = rows / std::max(1.0, rows - static_cast<double>(fit.hessian().rank()));
  return {jackknife.statistic(estimate, inflation, kExactError), static_cast<double>(size)};
}

}  // namespace

Significance sandwich_test(const Regression& model, const Term& term) {
  Panel panel(model.variables());
  const Basis basis = panel.add_with_constant(model.sum());
  const Basis own = panel.add(new_parts(model.sum(), term));
  Significance total;
  for (const EquationFit& fit : model.fits()) {
    const Significance part = sandwich(model, fit, panel, basis, Moments(own, basis.size()));
    total.statistic += part.statistic, total.expected += part.expected;
  }
  return chi_squared(total.statistic, total.expected);
}

}  // namespace fsee
