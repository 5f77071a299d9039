#include "fsee/fitted_q/targeted.hpp"

#include <algorithm>

#include "fsee/fitted_q/constants.hpp"

namespace fsee {

TargetedSmoother::TargetedSmoother(const Smoother& base, const Bellman& bellman,
                                   std::span<const double> weights, std::span<const Code> policy)
    : base_(base), policy_(policy), usual_(bellman.usual()) {
  const std::vector<Code>& actions = bellman.steps().actions;
  Matrix complement(kTargets, kTargets);
  for (size_t k = 0; k < kTargets; ++k) {
    std::vector<double> amounts(weights.size());
    complement[k][k] = fitted::kTargetRidge;
    for (size_t i = 0; i < amounts.size(); ++i)
      complement[k][k] += amounts[i] = target_of(i, actions[i]) == k ? weights[i] : 0;
    const std::vector<double> products = base.sums(actions, amounts);
    fits_[k] = base.solve(products);
    for (size_t j = 0; j <= k; ++j) complement[j][k] -= dot(fits_[j], products);
  }
  schur_complement_ = Cholesky(std::move(complement), std::vector<double>(kTargets));
}

std::vector<double> TargetedSmoother::sums(std::span<const Code> actions,
                                           std::span<const double> amounts) const {
  std::array<double, kTargets + 1> totals{};
  for (size_t i = 0; i < amounts.size(); ++i) totals[target_of(i, actions[i])] += amounts[i];
  std::vector<double> all = base_.sums(actions, amounts);
  all.insert(all.end(), totals.begin(), totals.begin() + kTargets);
  return all;
}

std::vector<double> TargetedSmoother::solve(std::vector<double> sums) const {
  std::vector<double> shifts(sums.end() - kTargets, sums.end());
  sums.resize(sums.size() - kTargets);
  for (size_t k = 0; k < kTargets; ++k) shifts[k] -= dot(fits_[k], sums);
  shifts = schur_complement_.solve(std::move(shifts));
  std::vector<double> coefficients = base_.solve(std::move(sums));
  for (size_t k = 0; k < kTargets; ++k) {
    for (size_t f = 0; f < fits_[k].size(); ++f) coefficients[f] -= shifts[k] * fits_[k][f];
    coefficients.push_back(shifts[k]);
  }
  return coefficients;
}

std::vector<double> TargetedSmoother::predict(std::span<const double> coefficients,
                                              std::span<const Code> actions) const {
  std::array<double, kTargets + 1> shifts{};
  std::ranges::copy(coefficients.last(kTargets), shifts.begin());
  std::vector<double> values =
      base_.predict(coefficients.first(coefficients.size() - kTargets), actions);
  for (size_t i = 0; i < values.size(); ++i) values[i] += shifts[target_of(i, actions[i])];
  return values;
}

}  // namespace fsee
