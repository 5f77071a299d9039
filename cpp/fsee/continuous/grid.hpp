// A lattice of points over some real features, between which values are interpolated.
#pragma once

#include "fsee/data/agent_log.hpp"

namespace fsee {

class Grid {
 public:
  struct Corner {
    Row point;
    float weight;
  };

  // A feature with few distinct values has them as its axis. Others are finer where values are
  // common, and reach a little past the values seen, unless an extreme recurs and so is a hard
  // limit.
  Grid(const AgentLog& log, Subset features, double most_points);

  const Subset& features() const { return features_; }
  std::span<const double> axis(size_t place) const { return axes_[place]; }
  // Whether some feature was cut to fewer than `continuous::kFewestBins` grid points.
  bool is_coarse() const { return is_coarse_; }
  size_t points() const { return points_; }
  double coordinate(size_t point, size_t place) const {
    return axes_[place][point / strides_[place] % axes_[place].size()];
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
