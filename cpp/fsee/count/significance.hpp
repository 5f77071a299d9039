// The G test of conditional independence, calibrated for sparse tables.
#pragma once

#include "fsee/count/partition.hpp"

namespace fsee {

struct Significance {
  double statistic = 0;  // the G statistic: twice the log-likelihood ratio
  double expected = 0;   // the mean of G under independence
  double log_p = 0;
};

// Tests whether, within strata, the outcome depends on the cell.
//
// G is far from chi-squared when cells are thin. The null used here permutes the outcomes within
// each stratum: its mean is exact, its variance close, and the tail is that of a chi-squared
// variable shifted to match both.
Significance significance(const Partition& partition);

// The G test of whether the outcome depends on `features`, given the strata of `partition`.
inline Significance significance(const Table& table, const Partition& partition,
                                 const Subset& features) {
  return significance(partition.refined(table, features));
}

// A lower bound on the log p of any contingency table with this G statistic.
double best_possible_log_p(double statistic);

}  // namespace fsee
