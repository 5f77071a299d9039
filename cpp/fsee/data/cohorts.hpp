// Groups logged steps by time into cohorts, to measure the shocks that simultaneous steps share.
#pragma once

#include "fsee/data/trajectories.hpp"

namespace fsee {

// A cohort is the steps that share a date; failing that, a step number in long episodes; failing
// that, a run of successive one-step episodes. A log may have no cohorts.
class Cohorts {
 public:
  // `clocks` holds the indices of the usable time axes in `steps.clocks`.
  Cohorts(const Trajectories& steps, const Subset& clocks);

  // Whether the per-step `values` differ between cohorts: the between-cohort mean square must be
  // over 1.5 times their variance, and 4 standard errors above it.
  bool differ_in(std::span<const double> values) const;
  // By state, the mean of per-step `values` over its cohort, or over the half that it is not in.
  std::vector<double> means(std::span<const double> values) const;
  std::vector<double> means_of_others(std::span<const double> values) const;

 private:
  std::vector<double> sums(std::span<const double> values) const;

  std::vector<Row> cohorts_;   // the cohort of each state seen
  std::vector<double> sizes_;  // the number of steps in each cohort
};

}  // namespace fsee
