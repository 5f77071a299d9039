// Exploration bonuses for real states, which fall from 1 as a region of the states is visited.
#pragma once

#include "fsee/continuous/threshold_tree.hpp"
#include "fsee/data/agent_log.hpp"

namespace fsee {

// States are indexed by feature.
class StateNovelty {
 public:
  // `axes` lists, for each of `features`, ascending values that span the range to explore.
  StateNovelty(const AgentLog& log, const Subset& features,
               std::span<const std::vector<double>> axes, double discount);

  // A state's novelty along each axis, plus that along all at once, since a corner may be unvisited
  // though each of its coordinates is not.
  double of_state(std::span<const double> state) const;
  // The novelty of a step to `next`, whose own is `ahead`, with the chance and reward of `ending`.
  // An end in a new place may pay more than known ends, so it counts as if for ever until one end
  // there settles it. Once a step has paid, an end that is expected to cost is not tried.
  double of_step(std::span<const double> next, double ahead, ThresholdTree::Leaf ending) const;

 private:
  struct Range {
    int feature;
    double low, high;
  };
  // The visits to each cell, where the `ranges` are each cut into equal `bins`.
  struct Histogram {
    Histogram(const AgentLog& log, std::vector<Range> ranges, size_t bins, bool of_endings);
    size_t cell_of(auto value_of) const;
    double visits_at(std::span<const double> state) const;

    std::vector<Range> ranges;
    size_t bins;
    std::vector<double> visits;
  };

  double steps_, discount_;
  bool has_paid_;
  std::vector<Histogram> histograms_;  // of states; then one of endings, on the last one's cells
};

}  // namespace fsee
