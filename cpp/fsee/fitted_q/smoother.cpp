#include "fsee/fitted_q/smoother.hpp"

#include <numeric>

#include "fsee/base/parallel.hpp"
#include "fsee/terms/cholesky.hpp"

namespace fsee {

Smoothed::Smoothed(const Smoother& smoother, std::span<const Code> actions,
                   std::span<const double> weights, std::span<const double> targets) {
  checkpoint();
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  mean = total > 0 ? dot(weights, targets) / total : 0;
  std::vector<double> amounts(weights.size());
  for (size_t i = 0; i < amounts.size(); ++i) amounts[i] = weights[i] * (targets[i] - mean);
  coefficients = smoother.solve(actions, amounts);
}

std::vector<double> Smoothed::at(const Smoother& smoother, std::span<const Code> actions) const {
  std::vector<double> values = smoother.predict(coefficients, actions);
  for (double& value : values) value += mean;
  return values;
}

}  // namespace fsee
