// Exploration bonuses on a grid, which fall from 1 as a region of the states is visited.
#pragma once

#include "fsee/continuous/grid.hpp"

namespace fsee {

// Keeps a reference to the grid.
class GridNovelty {
 public:
  GridNovelty(const AgentLog& log, const Grid& grid);

  // A grid point's novelty along each axis, plus that along all at once, since a corner may be
  // unvisited though each of its coordinates is not.
  double of_point(Row point) const { return of_points_[point]; }
  // The novelty of an episode's end at `state`, indexed by feature. One end there nearly settles
  // it.
  double of_ending(std::span<const double> state) const;

 private:
  // The visits to each cell, where the grid's axes at `places` are each cut into equal `bins`.
  struct Histogram {
    Subset places;
    size_t bins = 1;
    std::vector<double> visits, endings;  // by cell: the steps that led there, and that ended there
  };

  Histogram add_histogram(const AgentLog& log, Subset places, size_t bins);
  size_t cell_of(const Histogram& histogram, auto value_at) const;

  const Grid& grid_;
  std::vector<double> of_points_;
  Histogram joint_;
};

}  // namespace fsee
