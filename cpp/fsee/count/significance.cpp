#include "fsee/count/significance.hpp"

#include <algorithm>
#include <utility>

#include "fsee/count/constants.hpp"

namespace fsee {
namespace {

// Null moments of O, the hypergeometric count of one outcome in one cell, and of D, that cell's
// contribution to the G statistic of that outcome against all the others.
struct CountMoments {
  double half_g = 0;  // the mean of O ln(observed / expected)
  double mean = 0;    // the mean of D, the cell's contribution to G
  double variance = 0;
  double covariance = 0;  // between the cell's contribution to G and its count
  double count_variance = 0;
};

CountMoments count_moments(Row total, Row marked, Row drawn) {
  const double share = static_cast<double>(marked) / total;
  const double left = 1 - static_cast<double>(drawn) / total;
  const double expected = share * drawn;
  const double spread = expected * (1 - share) * left * total / (total - 1);
  if (spread > count::kNearlyNormal) {
    const double skew = (1 - 2 * share) * (2 * left - 1);
    const double ratio = spread / expected;
    const double half_g = ratio / 2 + (ratio * ratio / 4 - ratio * skew / 6) / expected;
    return {half_g, left, 2 * left * left, 0, spread};
  }

  const NLogN n_log_n;
  const double log_in = std::log(expected);
  const double log_out = std::log(drawn - expected);
  CountMoments sum;
  double mass = 0;
  const auto add = [&](Row count, double weight) {
    const double in = nats(n_log_n(count)) - count * log_in;
    const double d = 2 * (in + nats(n_log_n(drawn - count)) - (drawn - count) * log_out);
    mass += weight;
    sum.half_g += weight * in;
    sum.mean += weight * d;
    sum.variance += weight * d * d;
    sum.covariance += weight * d * (count - expected);
  };
  const double unmarked_left = static_cast<double>(total) - marked - drawn;
  const auto next_over_this = [&](double count) {
    return (marked - count) * (drawn - count) / ((count + 1) * (unmarked_left + count + 1));
  };
  const auto mode = static_cast<Row>((drawn + std::uint64_t{1}) * (marked + 1) / (total + 2));
  double weight = 1;
  for (Row count = mode; weight > count::kNegligibleTerm; ++count) {
    add(count, weight);
    weight *= next_over_this(count);
  }
  weight = 1;
  for (Row count = mode; count > 0 && unmarked_left + count > 0 && weight > count::kNegligibleTerm;
       --count) {
    add(count - 1, weight /= next_over_this(count - 1));
  }
  const double mean = sum.mean / mass;
  return {sum.half_g / mass, mean, sum.variance / mass - mean * mean, sum.covariance / mass,
          spread};
}

struct NullMoments {
  double mean = 0;
  double variance = 0;
};

// G's null mean and variance in one stratum, from its margins. Equal `cells` share one computation.
NullMoments stratum_moments(Row total, std::span<const Row> outcomes, std::span<const Row> cells) {
  double mean = 0;
  double binary_mean = 0;
  double binary_variance = 0;
  for (const Row marked : outcomes) {
    double covariance = 0;
    double count_variance = 0;
    for (size_t i = 0, j = 0; i < cells.size(); i = j) {
      while (j < cells.size() && cells[j] == cells[i]) ++j;
      const CountMoments cell = count_moments(total, marked, cells[i]);
      const auto copies = static_cast<double>(j - i);
      // Undoing the finite-population factor lets the cells be summed as if independent.
      const double weight = copies * total / (total - cells[i]);
      mean += copies * 2 * cell.half_g;
      binary_mean += copies * cell.mean;
      binary_variance += weight * cell.variance;
      covariance += weight * cell.covariance;
      count_variance += weight * cell.count_variance;
    }
    binary_variance -= covariance * covariance / count_variance;  // given the outcome's total
  }
  return {mean, std::max(0.0, binary_variance) * mean / binary_mean};
}

double log_factorial(Row n) { return n < 2 ? 0 : log_gamma(n + 1.0); }

}  // namespace

Significance significance(const Partition& partition) {
  const auto cells = partition.cells();
  std::vector<std::pair<Row, Row>> by_stratum;
  by_stratum.reserve(cells.size());
  for (Row c = 0; c < cells.size(); ++c) by_stratum.emplace_back(cells[c].stratum, c);
  std::sort(by_stratum.begin(), by_stratum.end());
  size_t classes = 0;
  for (const auto& group : partition.groups()) classes = std::max(classes, group.outcome + 1UL);

  const NLogN n_log_n;
  Loss gain = 0;
  NullMoments null;
  double log_chance = 0;  // the null probability of the observed table
  std::vector<Row> totals(classes);
  std::vector<Row> outcomes;
  std::vector<Row> sizes;
  for (size_t i = 0; i < by_stratum.size();) {
    outcomes.clear();
    sizes.clear();
    Row total = 0;
    for (const Row stratum = by_stratum[i].first;
         i < by_stratum.size() && by_stratum[i].first == stratum; ++i) {
      const Row c = by_stratum[i].second;
      total += sizes.emplace_back(partition.cell_size(c));
      for (Row g = partition.first_group(c); g < cells[c].end; ++g) {
        const Code outcome = partition.groups()[g].outcome;
        if (totals[outcome] == 0) outcomes.push_back(outcome);
        totals[outcome] += partition.group_size(g);
        gain += n_log_n(partition.group_size(g));
        log_chance -= log_factorial(partition.group_size(g));
      }
    }
    for (Row& outcome : outcomes) outcome = std::exchange(totals[outcome], 0);
    gain += n_log_n(total);
    log_chance -= log_factorial(total);
    for (auto* margin : {&outcomes, &sizes}) {
      std::sort(margin->begin(), margin->end());
      for (const Row count : *margin) {
        gain -= n_log_n(count);
        log_chance += log_factorial(count);
      }
    }
    if (outcomes.size() == 1 || sizes.size() == 1) continue;
    const NullMoments part = stratum_moments(total, outcomes, sizes);
    null.mean += part.mean;
    null.variance += part.variance;
  }
  if (null.mean == 0) return {};

  const double statistic = std::max(0.0, 2 * nats(gain));
  const double freedom = std::max(1.0, null.variance / 2);
  const double log_tail = log_chi_squared_tail(statistic - null.mean + freedom, freedom);
  // The tail is too small for tiny tables, so p is at least the observed table's null probability.
  const double log_p = std::max({log_tail, log_chance, best_possible_log_p(statistic)});
  return {statistic, null.mean, std::min(0.0, log_p)};
}

double best_possible_log_p(double statistic) { return log_chi_squared_tail(statistic, 1); }

}  // namespace fsee
