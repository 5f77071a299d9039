// A lattice of points over some real features, between which values are interpolated.
#pragma once

#include "fsee/data/agent_log.hpp"

namespace fsee {

// At most `count` ascending values that cover a feature: its own, if they are that few. Otherwise
// they are finer where values are common, and reach a little past the values seen, unless an
// extreme recurs and so is a hard limit.
std::vector<double> axis_of(const AgentLog& log, int feature, size_t count);

class Grid {
 public:
  struct Corner {
    Row point;
    float weight;
  };

  Grid(const AgentLog& log, Subset features, double most_points);

  const Subset& features() const { return features_; }
  const std::vector<std::vector<double>>& axes() const { return axes_; }
  // Whether some feature was cut to fewer than `continuous::kFewestBins` grid points.
  bool is_coarse() const { return is_coarse_; }
  size_t points() const { return points_; }
  double coordinate(size_t point, size_t place) const {
    return axes_[place][point / strides_[place] % axes_[place].size()];
  }
  // Writes a point's coordinates into `state`, which is indexed by feature.
  void locate(size_t point, std::span<double> state) const {
    for (size_t place = 0; place < axes_.size(); ++place)
      state[features_[place]] = coordinate(point, place);
  }

  // Writes the corners of the simplex around `state`, one more than there are axes, with weights
  // that sum to 1. A state outside the grid is moved to its edge. `state` is indexed by feature.
  void interpolate(std::span<const double> state, std::span<Corner> corners) const;

 private:
  Subset features_;
  std::vector<std::vector<double>> axes_;
  std::vector<size_t> strides_;
  size_t points_ = 1;
  bool is_coarse_ = false;
};

}  // namespace fsee
