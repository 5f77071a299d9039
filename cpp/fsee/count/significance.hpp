// The G test of conditional independence, calibrated for sparse tables.
#pragma once

#include "fsee/count/partition.hpp"

namespace fsee {

struct Significance {
  double statistic = 0;  // the G statistic: twice the log-likelihood ratio
  double expected = 0;   // the mean of G under independence
  double log_p = 0;
};

// Tests whether the outcome depends on the partition's cell, within strata. G is far from
// chi-squared in sparse tables, so its null distribution is that of permuting outcomes within
// strata, modelled as a shifted chi-squared with the exact mean and nearly the right variance.
Significance significance(const Partition& partition);

// The G test of whether the outcome depends on `features`, given the strata of `partition`.
inline Significance significance(const Table& table, const Partition& partition,
                                 const Subset& features) {
  return significance(partition.refined(table, features));
}

// A lower bound on the log p of any contingency table with this G statistic.
double best_possible_log_p(double statistic);

}  // namespace fsee
