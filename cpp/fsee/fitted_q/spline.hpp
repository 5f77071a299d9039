// An orthogonal basis for one column: a linear spline of its values, or indicators of its labels.
// Unlike a `Variable`, which ranks fixed rows, it extends to the new values that a policy meets.
#pragma once

#include "fsee/bits/kernels.hpp"
#include "fsee/data/observations.hpp"

namespace fsee {

// How many of `count` sorted values lie past a spline's outer knot, at each end.
size_t tail_size(size_t count);

struct Spline {
  static Spline fit(std::span<const double> values, bool labels);
  void validate() const;

  size_t size() const { return weights.size() / raw_size(); }
  // Evaluates the basis at up to 256 values, writing one strip of `out` for each basis function.
  void expand(std::span<const double> values, Strip* out) const;

  bool labels = false;
  std::vector<double> knots;  // ascending; or the labels that have an indicator
  double fill = 0;            // stands in for a missing number
  // How many leading functions count as linear: the value and its missingness, or a few labels.
  size_t lines = 0;
  // For each function, its weights on: 1, whether the value is missing, and then the hinge at each
  // knot but the last, or each label's indicator. Hinges are in units of the knots' range.
  std::vector<double> weights;

 private:
  size_t raw_size() const { return 2 + knots.size() - static_cast<size_t>(!labels); }
  void raw(double value, std::span<double> out) const;
  void limit_peaks();
};

}  // namespace fsee
