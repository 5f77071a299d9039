// Cohorts: steps that were taken at about one time, and so share whatever that time brought.
#pragma once

#include "fsee/data/trajectories.hpp"

namespace fsee {

// They are the steps with one date, or else at one step of long episodes, or else runs of
// successive episodes of one step. A log may have none.
class Cohorts {
 public:
  // `clocks` are those of the steps that can tell of time.
  Cohorts(const Trajectories& steps, const Subset& clocks);

  // Each of these takes a value for each step.
  // Whether the cohorts' means vary clearly, and by half as much again as chance would make them.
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
