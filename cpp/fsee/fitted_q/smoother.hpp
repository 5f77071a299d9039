// The interface to a ridge regression on states and actions: all that fitted Q needs of a model.
#pragma once

#include <span>

#include "fsee/base/types.hpp"

namespace fsee {

// A linear smoother with features f(state, action). Spans have an entry for each visited state.
class Smoother {
 public:
  static constexpr Code kNoAction = kMaxArity;  // marks a state that needs no prediction

  virtual ~Smoother() = default;

  // The sum over states i of amounts[i] times the feature vector of state i under actions[i].
  virtual std::vector<double> sums(std::span<const Code> actions,
                                   std::span<const double> amounts) const = 0;

  // (Gram matrix + prior precision)^-1 times `sums`. For sums of weighted targets, this gives their
  // fit's coefficients; for sums of a distribution, those of its density ratio to the log.
  virtual std::vector<double> solve(std::vector<double> sums) const = 0;

  // For each state i, the dot product of `coefficients` with its features under actions[i].
  virtual std::vector<double> predict(std::span<const double> coefficients,
                                      std::span<const Code> actions) const = 0;

  // The sum of `amounts` at (state, action) pairs with no data; 0 if the model cannot tell.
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
