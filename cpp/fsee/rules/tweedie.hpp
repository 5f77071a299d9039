// The losses of a target that is fitted on the log scale.
#pragma once

#include <cmath>

namespace fsee {

// Twice the log-likelihood that `mean` gives up against `value` itself, if the variance is the mean
// to a `power` from 1 (Poisson) to below 2.
inline double tweedie_deviance(double value, double mean, double power) {
  if (power == 1) return 2 * (mean - value + (value > 0 ? value * std::log(value / mean) : 0));
  const double scaled = std::pow(mean, 1 - power);
  return 2 * (std::pow(value, 2 - power) / (1 - power) / (2 - power) -
              value * scaled / (1 - power) + mean * scaled / (2 - power));
}

}  // namespace fsee
