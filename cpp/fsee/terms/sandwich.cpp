#include "fsee/terms/sandwich.hpp"

#include <algorithm>

#include "fsee/base/parallel.hpp"
#include "fsee/terms/constants.hpp"
#include "fsee/terms/moments.hpp"

namespace fsee {
namespace {

using namespace terms;

std::vector<double> whitened(std::vector<double> estimate, Matrix variance) {
  std::vector<double> floors(estimate.size());
  for (size_t j = 0; j < floors.size(); ++j) {
    variance[j][j] += kExactError;
    floors[j] = kCollinear * variance[j][j];
  }
  Cholesky(std::move(variance), floors).whiten(estimate);
  return estimate;
}

// Orthonormalises a term's basis against the model and itself, under the Fisher information. Each
// row of the result is one new function, as weights on the term's basis and then the model's.
Matrix orthonormal_directions(const EquationFit& fit, const Moments& term,
                              const Cholesky& information) {
  const size_t size = term.basis.size();
  Matrix directions(information.rank(), size + term.cross.columns());
  for (size_t j = 0, next = 0; j < size; ++j) {
    if (!information.kept(j)) continue;
    const auto on_term = directions[next].first(size);
    const auto on_model = directions[next++].subspan(size);
    on_term[j] = 1;
    information.unwhiten(on_term);
    for (size_t i = 0; i <= j; ++i) {
      for (size_t k = 0; k < on_model.size(); ++k) on_model[k] -= on_term[i] * term.cross[i][k];
    }
    fit.hessian().unwhiten(on_model);
  }
  return directions;
}

// A term's basis, orthonormalised against one equation's model, and its estimated coefficients.
class Directions {
 public:
  Directions(const EquationFit& fit, Panel& panel, Strips model, Moments term)
      : fit_(fit), panel_(panel), basis_(term.basis) {
    accumulate(fit, panel, model, {&term, 1});
    const Cholesky information = residualise(fit, false, term);
    weights_ = orthonormal_directions(fit, term, information);
    for (size_t j = 0; j < information.size(); ++j) {
      if (information.kept(j)) estimate_.push_back(term.score[j]);
    }
    basis_.insert(basis_.end(), model.begin(), model.end());
  }

  size_t size() const { return estimate_.size(); }

  // The jackknife Wald statistic for least squares, from residuals divided by 1 - leverage. Each
  // coefficient gives a t statistic with Satterthwaite's degrees of freedom v (the effective rows,
  // less one), and adds (v - 1/2) ln(1 + t^2 / v), which is close to chi-squared.
  double jackknife_statistic() {
    Matrix variance(size(), size());
    std::vector<double> concentration(size());
    std::vector<Strip> changes(size());
    const Basis basis = mapped(changes, [](const Strip& change) { return &change; });
    for_each_strip([&](std::span<const Row> rows, Strip error, std::span<const Strip> z) {
      Strip leverage;
      for (size_t j = 0; j < size(); ++j) {
        const auto estimate = static_cast<float>(estimate_[j]);
        Strip squares;
        for (size_t i = 0; i < rows.size(); ++i) {
          leverage.value[i] += squares.value[i] = z[j].value[i] * z[j].value[i];
          error.value[i] -= estimate * z[j].value[i];
        }
        add_products(std::array<const Strip*, 1>{&squares}, squares, rows.size(),
                     {&concentration[j], 1});
      }
      for (size_t i = 0; i < rows.size(); ++i)
        error.value[i] /= std::max<float>(1 - leverage.value[i], kCandidateCollinear);
      for (size_t j = 0; j < size(); ++j) kernels().multiply(z[j], error, rows.size(), changes[j]);
      add_upper_products(basis, basis, rows.size(), variance);
    });
    // Corrects for the residual degrees of freedom lost to the model's own coefficients.
    const double shrinkage = 1 - static_cast<double>(fit_.hessian().rank()) /
                                     static_cast<double>(fit_.equation().rows.size());
    const auto ratios = whitened(estimate_, std::move(variance));
    double total = 0;
    for (size_t j = 0; j < size(); ++j) {
      const double freedom = 1 / concentration[j] - 1;
      if (freedom > 0.5)
        total += (freedom - 0.5) * std::log1p(ratios[j] * ratios[j] * shrinkage / freedom);
    }
    return total;
  }

 private:
  template <class Visit>
  void for_each_strip(Visit visit) {
    std::vector<Strip> z(size());
    for (size_t s = 0; s < fit_.equation().y.size(); ++s) {
      const auto rows = fit_.equation().rows_of(s);
      checkpoint();
      panel_.fill(rows);
      for (size_t j = 0; j < size(); ++j)
        kernels().combine(basis_, weights_[j].data(), rows.size(), z[j]);
      visit(rows, fit_.residual(s), z);
    }
  }

  const EquationFit& fit_;
  Panel& panel_;
  Basis basis_;  // the term's basis functions, then the model's
  Matrix weights_;
  std::vector<double> estimate_;
};

}  // namespace

Significance sandwich_test(const Regression& model, const Term& term) {
  Panel panel(model.variables());
  const Basis basis = panel.add_with_constant(model.sum());
  const Basis added = panel.add(new_parts(model.sum(), term));
  Directions directions(model.fits()[0], panel, basis, Moments(added, basis.size()));
  return chi_squared(directions.jackknife_statistic(), static_cast<double>(directions.size()));
}

}  // namespace fsee
