#include "fsee/terms/newton.hpp"

#include <algorithm>
#include <cmath>

#include "fsee/base/parallel.hpp"
#include "fsee/terms/constants.hpp"

namespace fsee {

using namespace terms;

EquationFit::EquationFit(const Equation& equation, bool logistic)
    : equation_(&equation),
      logistic_(logistic),
      gradient_(1),
      rows_(equation.y.size()),
      gram_(1, 1) {
  const auto rows = static_cast<double>(equation.rows.size());
  const double ones = sum_of(equation.y, [](auto& y) { return std::ranges::count(y.value, 1.0F); });
  const double share = (ones + kRidge) / (rows + 2 * kRidge);
  constant_ = logistic ? std::log(share / (1 - share)) : 0;
  coefficients_ = {constant_};
  for (size_t s = 0; s < rows_.size(); ++s) {
    rows_[s].prediction.value.fill(static_cast<float>(constant_));
    deviance_ += evaluate_strip(s);
  }
  constant_deviance_ = deviance_;
  gram_[0][0] = logistic ? rows * share * (1 - share) : rows;
  factorise();
}

EquationFit::EquationFit(const EquationFit& near, Panel& panel, Strips basis,
                         std::span<const size_t> shared)
    : equation_(near.equation_),
      logistic_(near.logistic_),
      constant_(near.constant_),
      constant_deviance_(near.constant_deviance_),
      rows_(near.rows_.size()),
      gram_(basis.size(), basis.size()),
      settled_(!logistic_) {
  // The first step is weighted least squares on the IRLS working response of the fit `near`.
  const Strips added = basis.subspan(shared.size());
  Matrix cross(added.size(), basis.size());
  std::vector<double> target(basis.size());
  Weighted weighted;
  Strip working;
  for (size_t s = 0; s < rows_.size(); ++s) {
    const auto rows = equation_->rows_of(s);
    const Rows& old = near.rows_[s];
    panel.fill(rows);
    add_products(weighted.of(added, old.weight, rows.size()), basis, rows.size(), cross);
    for (size_t i = 0; i < kStripRows; ++i)
      working.value[i] = old.weight.value[i] * old.prediction.value[i] + old.residual.value[i];
    add_products(basis, working, rows.size(), target);
  }
  for (size_t j = 0; j < basis.size(); ++j) {
    for (size_t i = 0; i <= j; ++i)
      gram_[i][j] =
          j < shared.size() ? near.gram_[shared[i]][shared[j]] : cross[j - shared.size()][i];
  }
  factorise();
  coefficients_ = factor_.solve(std::move(target));
  evaluate(panel, basis);
  if (!(deviance_ <= constant_deviance_)) {  // the step overshot, as on separable classes
    std::ranges::fill(coefficients_, 0);
    coefficients_[0] = constant_;
    evaluate(panel, basis);
    settle(panel, basis);
  }
  converge(panel, basis);
}

double EquationFit::ridge(size_t direction) const {
  return logistic_ && direction > 0 ? kRidge : 0;
}

Cholesky EquationFit::factor_of(std::span<const size_t> directions) const {
  Matrix hessian(directions.size(), directions.size());
  std::vector<double> floors(directions.size());
  for (size_t i = 0; i < directions.size(); ++i) {
    for (size_t j = i; j < directions.size(); ++j)
      hessian[i][j] = gram_[directions[i]][directions[j]];
    floors[i] = kCollinear * hessian[i][i];
    hessian[i][i] += ridge(i);
  }
  return {std::move(hessian), floors};
}

void EquationFit::factorise() { factor_ = factor_of(numbers_below<size_t>(gram_.rows())); }

std::pair<double, size_t> EquationFit::cost_of_keeping_only(std::span<const size_t> shared) const {
  std::vector<double> lost = coefficients_;
  for (const size_t direction : shared) lost[direction] = 0;
  std::vector<double> moved(lost.size());  // the Hessian times the dropped coefficients
  for (size_t j = 0; j < lost.size(); ++j) {
    if (lost[j] == 0) continue;
    for (size_t i = 0; i < lost.size(); ++i)
      moved[i] += gram_[std::min(i, j)][std::max(i, j)] * lost[j];
    moved[j] += ridge(j) * lost[j];
  }
  std::vector<double> regained = gathered(moved, shared);
  const Cholesky rest = factor_of(shared);
  rest.whiten(regained);
  return {dot(lost, moved) - dot(regained, regained),
          factor_.rank() - std::min(factor_.rank(), rest.rank())};
}

void EquationFit::settle(Panel& panel, Strips basis) {
  if (settled_) return;
  gram_ = Matrix(basis.size(), basis.size());
  Weighted weighted;
  for (size_t s = 0; s < rows_.size(); ++s) {
    const auto rows = equation_->rows_of(s);
    checkpoint();
    panel.fill(rows);
    add_upper_products(weighted.of(basis, rows_[s].weight, rows.size()), basis, rows.size(), gram_);
  }
  factorise();
  settled_ = true;
}

// Sets the residuals and weights of 256 rows from their predictions, and returns their deviance.
double EquationFit::evaluate_strip(size_t strip) {
  auto& [prediction, residual, weight] = rows_[strip];
  const Strip& y = equation_->y[strip];
  const size_t rows = equation_->rows_of(strip).size();
  Strip loss;
  if (logistic_) {
    kernels().logistic(prediction, y, rows, residual, weight, loss);
  } else {
    for (size_t i = 0; i < kStripRows; ++i) residual.value[i] = y.value[i] - prediction.value[i];
    kernels().multiply(residual, residual, rows, loss);
    weight.value.fill(1);
  }
  for (Strip* padded : {&prediction, &residual, &weight, &loss})
    std::ranges::fill(std::span(padded->value).subspan(rows), 0);
  std::array<double, kLanes> sums{};
  for (size_t i = 0; i < kStripRows; i += kLanes) {
    for (size_t lane = 0; lane < kLanes; ++lane) sums[lane] += loss.value[i + lane];
  }
  return logistic_ ? 2 * sum_of(sums) : sum_of(sums);
}

void EquationFit::evaluate(Panel& panel, Strips basis) {
  checkpoint();
  deviance_ = 0;
  gradient_.assign(basis.size(), 0);
  for (size_t s = 0; s < rows_.size(); ++s) {
    const auto rows = equation_->rows_of(s);
    panel.fill(rows);
    kernels().combine(basis, coefficients_.data(), rows.size(), rows_[s].prediction);
    deviance_ += evaluate_strip(s);
    add_products(basis, rows_[s].residual, rows.size(), gradient_);
  }
  for (size_t i = 0; i < basis.size(); ++i) {
    deviance_ += ridge(i) * coefficients_[i] * coefficients_[i];
    gradient_[i] -= ridge(i) * coefficients_[i];
  }
  settled_ = !logistic_;
}

void EquationFit::converge(Panel& panel, Strips basis) {
  const auto rows = static_cast<double>(equation_->rows.size());
  double last_gain = INFINITY;
  for (int steps = 0; steps < kMostSteps; ++steps) {
    auto step = factor_.solve(gradient_);
    double gain = dot(step, gradient_);
    if (!settled_ && gain > kSlowStep * last_gain) {
      settle(panel, basis);
      step = factor_.solve(gradient_);
      gain = dot(step, gradient_);
    }
    const double unit = logistic_ ? 1 : deviance_ / rows + kExactError;  // the error's variance
    if (!(gain > kConverged * unit)) return;
    last_gain = gain;
    const auto from = coefficients_;
    const double before = deviance_;
    for (double share = 1; true; share /= 2) {
      const bool stuck = share * gain < kConverged * unit / 2;  // any further gain is rounding
      for (size_t i = 0; i < step.size(); ++i)
        coefficients_[i] = from[i] + (stuck ? 0 : share * step[i]);
      evaluate(panel, basis);
      if (stuck) return;
      if (deviance_ <= before) break;
      last_gain = 0;
    }
  }
}

}  // namespace fsee
