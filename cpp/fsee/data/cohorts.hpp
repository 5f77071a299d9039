// Cohorts: logged steps taken at about one time, which share any shock of that time.
#pragma once

#include "fsee/data/trajectories.hpp"

namespace fsee {

// A cohort is the steps with one date, or else at one step of long episodes, or else a run of
// successive one-step episodes. A log may have no cohorts.
class Cohorts {
 public:
  // `clocks` holds the indices of the usable time axes in `steps.clocks`.
  Cohorts(const Trajectories& steps, const Subset& clocks);

  // Whether the variance between cohorts is significant, and over 1.5 times that of chance.
  // `values` has one entry for each step, as in the other methods.
  bool differ_in(std::span<const double> values) const;
  // For each state seen, the mean of `values` in its cohort, or in the cohort's other half.
  std::vector<double> means(std::span<const double> values) const;
  std::vector<double> means_of_others(std::span<const double> values) const;

 private:
  std::vector<double> sums(std::span<const double> values) const;

  std::vector<Row> cohorts_;   // the cohort of each state seen
  std::vector<double> sizes_;  // the number of steps in each cohort
};

}  // namespace fsee
