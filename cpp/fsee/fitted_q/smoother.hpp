// A ridge regression on points and actions, which is all that fitted Q needs of a model.
#pragma once

#include <span>

#include "fsee/base/types.hpp"

namespace fsee {

// Below, f(point, action) is the feature vector, and G is the weighted sum of f f' over the logged
// steps plus the prior's precision. Spans are indexed by point.
class Smoother {
 public:
  static constexpr Code kNoAction = kMaxArity;  // at a point that needs no prediction

  virtual ~Smoother() = default;

  // The sum over points i of amounts[i] times the feature vector of point i under actions[i].
  virtual std::vector<double> sums(std::span<const Code> actions,
                                   std::span<const double> amounts) const = 0;

  // G^-1 times the result of `sums`. For weighted targets at the logged actions, these are the
  // coefficients of their fit; for a distribution over points, of its density ratio to the log.
  virtual std::vector<double> solve(std::vector<double> sums) const = 0;

  // The coefficients times f(i, actions[i]).
  virtual std::vector<double> predict(std::span<const double> coefficients,
                                      std::span<const Code> actions) const = 0;

  // The sum of `amounts` at (point, action) pairs with no data; 0 if the model cannot tell.
  virtual double unsupported(std::span<const Code> /*actions*/,
                             std::span<const double> /*amounts*/) const {
    return 0;
  }
};

// The fit of targets, centred on their weighted mean so that the prior does not shrink the mean.
struct Smoothed {
  Smoothed(const Smoother& smoother, std::span<const Code> actions, std::span<const double> weights,
           std::span<const double> targets);

  std::vector<double> at(const Smoother& smoother, std::span<const Code> actions) const;
  // Holds values to the range of the targets. Repeated linear fits can otherwise run away.
  void bound(std::span<double> values) const;

  double mean = 0, lowest = 0, highest = 0;
  std::vector<double> coefficients;
};

}  // namespace fsee
