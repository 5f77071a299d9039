// Fixed-point log-likelihoods, and chi-squared tails. Integer sums do not depend on their order, so
// scores are the same however the work is divided.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee {

using Loss = std::int64_t;  // minus a log-likelihood
inline constexpr double kLossPerNat = 0x1p30;

inline double nats(Loss loss) { return static_cast<double>(loss) / kLossPerNat; }

class NLogN {
 public:
  static constexpr Row kTabled = 1 << 16;

  NLogN();
  Loss tabled(Row n) const { return table_[n]; }
  Loss operator()(Row n) const { return n < kTabled ? table_[n] : computed(n); }

 private:
  static Loss computed(Row n);
  const Loss* table_;
};

double log_gamma(double x);

// The logarithm of the upper tail of a chi-squared distribution; it never underflows.
double log_chi_squared_tail(double statistic, double freedom);

}  // namespace fsee
