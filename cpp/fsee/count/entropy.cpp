#include "fsee/count/entropy.hpp"

#include <numbers>

namespace fsee {

NLogN::NLogN() {
  static const std::vector<Loss> table = [] {
    std::vector<Loss> values(kTabled);
    for (Row n = 1; n < kTabled; ++n) values[n] = computed(n);
    return values;
  }();
  table_ = table.data();
}

Loss NLogN::computed(Row n) { return std::llround(n * std::log(n) * kLossPerNat); }

// Replaces std::lgamma, which writes a global and so is not thread-safe.
double log_gamma(double x) {
  double shifted_by = 1;
  while (x < 10) shifted_by *= x++;
  const double r = 1 / (x * x);
  const double series = (1.0 / 12 - r * (1.0 / 360 - r * (1.0 / 1260 - r / 1680))) / x;
  return (x - 0.5) * std::log(x) - x + series +
         std::log(std::sqrt(2 * std::numbers::pi) / shifted_by);
}

double log_chi_squared_tail(double statistic, double freedom) {
  if (statistic <= 0) return 0;
  constexpr double kPrecision = 1e-12;
  const double a = freedom / 2;
  const double x = statistic / 2;
  const double log_density = a * std::log(x) - x - log_gamma(a);
  if (x < a + 1) {  // the power series of the lower incomplete gamma function
    double term = 1 / a;
    double sum = term;
    for (int i = 1; term > sum * kPrecision; ++i) sum += term *= x / (a + i);
    return std::log1p(-sum * std::exp(log_density));
  }
  // The upper incomplete gamma function, by Legendre's continued fraction and Lentz's method.
  double b = x + 1 - a;
  double c = INFINITY;
  double d = 1 / b;
  double fraction = d;
  for (int i = 1; std::abs(c * d - 1) > kPrecision; ++i) {
    b += 2;
    d = 1 / (b + i * (a - i) * d);
    c = b + i * (a - i) / c;
    fraction *= c * d;
  }
  return log_density + std::log(fraction);
}

}  // namespace fsee
