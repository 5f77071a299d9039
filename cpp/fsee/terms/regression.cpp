#include "fsee/terms/regression.hpp"

#include <algorithm>

#include "fsee/terms/constants.hpp"

namespace fsee {
namespace {

// The Bartlett-corrected likelihood-ratio test of `freedom` added coefficients, which leave `share`
// of the squared error and `left` residual degrees of freedom.
Significance ratio_of_errors(double share, double freedom, double left) {
  const double ratio = -std::log(std::max(share, terms::kExactError));
  return chi_squared(left < 1 ? 0 : (left + freedom / 2 - 1) * ratio, freedom);
}

}  // namespace

Regression::Regression(const Variables& variables, const Response& response)
    : variables_(&variables), response_(&response) {
  if (!response.logistic) known_ = std::make_shared<KnownProducts>(variables);
  for (const Equation& equation : response.equations)
    fits_.emplace_back(equation, response.logistic);
}

std::vector<size_t> Regression::places_of(const Sum& sum) const {
  std::vector<size_t> places{0};
  size_t place = 1;
  for (const Term& term : sum_) {
    const bool stays = std::ranges::find(sum, term) != sum.end();
    for (size_t left = width(*variables_, term); left > 0; --left, ++place) {
      if (stays) places.push_back(place);
    }
  }
  return places;
}

Regression Regression::refitted(const Sum& sum) const {
  const auto shared = places_of(sum);
  Sum ordered = filtered(sum_, [&](const Term& term) { return std::ranges::count(sum, term) > 0; });
  for (const Term& term : sum) {
    if (std::ranges::find(sum_, term) == sum_.end()) ordered.push_back(term);
  }
  Regression next(*this, std::move(ordered));
  Panel panel(*variables_);
  const Basis basis = panel.add_with_constant(next.sum_);
  for (const EquationFit& fit : fits_) next.fits_.emplace_back(fit, panel, basis, shared);
  return next;
}

void Regression::settle() {
  Panel panel(*variables_);
  const Basis basis = panel.add_with_constant(sum_);
  for (EquationFit& fit : fits_) fit.settle(panel, basis);
}

double Regression::deviance() const {
  double total =
      response_->logistic ? 0 : (terms::kExactError + response_->tolerance) * response_->rows();
  for (const EquationFit& fit : fits_) total += fit.deviance();
  return total;
}

double Regression::rank() const {
  return sum_of(fits_, [](const EquationFit& fit) { return fit.hessian().rank(); });
}

bool Regression::exact() const {
  return !response_->logistic && deviance() <= 2 * terms::kExactError * response_->rows();
}

Significance Regression::test(double gain, double freedom) const {
  if (response_->logistic) return chi_squared(gain, freedom);
  return ratio_of_errors(1 - gain / deviance(), freedom, response_->rows() - rank() - freedom);
}

Significance Regression::wald_test(int feature) const {
  const auto shared = places_of(without(sum_, feature));
  double cost = 0;
  double freedom = 0;
  for (const EquationFit& fit : fits_) {
    const auto [rise, directions] = fit.cost_of_keeping_only(shared);
    cost += rise, freedom += static_cast<double>(directions);
  }
  if (response_->logistic) return chi_squared(cost, freedom);
  return ratio_of_errors(deviance() / (deviance() + cost), freedom, response_->rows() - rank());
}

Matrix Regression::predict(std::span<const Row> rows, int feature, Row like) const {
  Panel panel(*variables_);
  const Basis basis = panel.add_with_constant(sum_);
  Matrix predictions(fits_.size(), rows.size());
  Strip strip;
  for (size_t first = 0; first < rows.size(); first += kStripRows) {
    const auto some = rows.subspan(first, std::min(kStripRows, rows.size() - first));
    panel.fill(some, feature, like);
    for (size_t e = 0; e < fits_.size(); ++e) {
      kernels().combine(basis, fits_[e].coefficients().data(), some.size(), strip);
      std::copy_n(strip.value.begin(), some.size(), &predictions[e][first]);
    }
  }
  return predictions;
}

Significance chi_squared(double statistic, double freedom) {
  if (freedom < 1 || !std::isfinite(statistic) || statistic <= 0) return {0, freedom, 0};
  return {statistic, freedom, log_chi_squared_tail(statistic, freedom)};
}

}  // namespace fsee
