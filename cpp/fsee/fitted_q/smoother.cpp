#include "fsee/fitted_q/smoother.hpp"

#include <algorithm>

#include "fsee/base/parallel.hpp"
#include "fsee/math/cholesky.hpp"

namespace fsee {

Smoothed::Smoothed(const Smoother& smoother, std::span<const Code> actions,
                   std::span<const double> weights, std::span<const double> targets) {
  checkpoint();
  const double total = sum_of(weights);
  mean = total > 0 ? dot(weights, targets) / total : 0;
  std::vector<double> amounts(weights.size());
  lowest = highest = mean;
  for (size_t i = 0; i < amounts.size(); ++i) {
    amounts[i] = weights[i] * (targets[i] - mean);
    const double seen = weights[i] > 0 ? targets[i] : mean;
    lowest = std::min(lowest, seen), highest = std::max(highest, seen);
  }
  coefficients = smoother.solve(smoother.sums(actions, amounts));
}

std::vector<double> Smoothed::at(const Smoother& smoother, std::span<const Code> actions) const {
  std::vector<double> values = smoother.predict(coefficients, actions);
  for (double& value : values) value += mean;
  return values;
}

void Smoothed::bound(std::span<double> values) const {
  for (double& value : values) value = std::clamp(value, lowest, highest);
}

}  // namespace fsee
