// Cohorts: steps that were taken at about one time, and so share whatever that time brought.
#pragma once

#include "fsee/data/trajectories.hpp"

namespace fsee {

// A cohort is the steps with one date, or else at one step of long episodes, or else a run of
// successive one-step episodes. A log may have no cohorts.
class Cohorts {
 public:
  // `clocks` are the usable ones among `steps.clocks`.
  Cohorts(const Trajectories& steps, const Subset& clocks);

  // Whether the variance between cohorts is significant, and over 1.5 times that of chance.
  // `values` are by step, here and below.
  bool differ_in(std::span<const double> values) const;
  // By point: the mean of its cohort, or of the half of its cohort that it is not in.
  std::vector<double> means(std::span<const double> values) const;
  std::vector<double> means_of_others(std::span<const double> values) const;

 private:
  std::vector<double> sums(std::span<const double> values) const;

  std::vector<Row> cohorts_;   // by point
  std::vector<double> sizes_;  // in steps
};

}  // namespace fsee
