#include "fsee/continuous/novelty.hpp"

#include <cmath>

#include "fsee/base/indexing.hpp"
#include "fsee/continuous/constants.hpp"
#include "fsee/plan/bonus.hpp"
#include "fsee/plan/constants.hpp"

namespace fsee {

size_t GridNovelty::cell_of(const Histogram& histogram, auto value_at) const {
  const auto bins = static_cast<double>(histogram.bins);
  size_t cell = 0;
  for (const int place : histogram.places) {
    const auto axis = grid_.axis(place);
    const double share = (value_at(place) - axis.front()) / (axis.back() - axis.front());
    cell = cell * histogram.bins + static_cast<size_t>(std::clamp(share * bins, 0.0, bins - 1));
  }
  return cell;
}

GridNovelty::Histogram GridNovelty::add_histogram(const AgentLog& log, Subset places, size_t bins) {
  const double cells = std::pow(bins, places.size());
  Histogram made{std::move(places), bins, std::vector<double>(static_cast<size_t>(cells))};
  made.endings = made.visits;
  for (size_t t = 0; t < log.steps(); ++t) {
    const size_t cell =
        cell_of(made, [&](int place) { return log.next(grid_.features()[place])[t]; });
    ++made.visits[cell], made.endings[cell] += log.endings()[t] == 1 ? 1 : 0;
  }
  for (size_t point = 0; point < grid_.points(); ++point) {
    const size_t cell = cell_of(made, [&](int place) { return grid_.coordinate(point, place); });
    of_points_[point] +=
        uncertainty_after(made.visits[cell], static_cast<double>(log.steps()) / cells);
  }
  return made;
}

GridNovelty::GridNovelty(const AgentLog& log, const Grid& grid)
    : grid_(grid),
      of_points_(grid.points()),
      joint_{.endings = {static_cast<double>(log.steps())}} {
  const Subset places = filtered(first_features(grid.features().size()),
                                 [&](int place) { return grid.axis(place).size() > 1; });
  for (const int place : places)
    joint_ =
        add_histogram(log, {place}, std::min(continuous::kNoveltyBins, grid.axis(place).size()));
  if (places.size() < 2) return;
  const double bins = std::pow(std::sqrt(log.steps()), 1 / static_cast<double>(places.size()));
  joint_ = add_histogram(log, places, static_cast<size_t>(bins));
}

double GridNovelty::of_ending(std::span<const double> state) const {
  const size_t cell = cell_of(joint_, [&](int place) { return state[grid_.features()[place]]; });
  return uncertainty_after(joint_.endings[cell], kNoiselessVisits);
}

}  // namespace fsee
