// The targets and weights of training rows, and weighted sampling from those rows.
#pragma once

#include "fsee/base/random.hpp"
#include "fsee/data/table.hpp"

namespace fsee {

// Throws unless each row has a finite weight that is not negative, and some weight is positive.
void require_weights(std::span<const double> weights, size_t rows);

struct Examples {
  Outcome outcome;
  std::span<const double> values;   // a real target, which `outcome` bins; empty for classes
  std::span<const double> weights;  // by row; 0 for a held-out row
  std::span<const Row> blocks;  // by row, its block of related rows; empty if rows are independent
  // If not 0, `values` are fitted on the log scale, with a variance in proportion to this power of
  // their mean: 1 for Poisson's counts, and up to 2 for Tweedie's amounts.
  double power = 0;

  size_t rows() const { return outcome.codes.size(); }
  void require_rows(size_t count) const;
};

// Rows of positive weight, ascending. The weights add up to Kish's effective sample size, so that
// tests can read sums of weights as counts.
struct WeightedRows {
  std::vector<Row> rows;
  std::vector<double> weights;
};

// One epoch's rows, shuffled. Each appears in proportion to its weight, randomly rounded, and rows
// of positive weight appear once on average. Without weights, each appears once.
std::vector<Row> rows_to_show(size_t samples, std::span<const double> weights, Random& random);

// The weighted mean, computed so that it is exact if all values are equal.
double weighted_mean(std::span<const double> values, std::span<const double> weights);

// Draws at most about `most` rows, by subsampling the commonest classes and raising their weights.
WeightedRows sample_rows(const Examples& examples, size_t most, std::uint64_t seed);

// A real target's z-scores in a sample's rows. `values` is empty for classes.
struct Standardised {
  std::vector<double> values;
  double mean = 0, deviation = 1;
};
Standardised standardised(const Examples& examples, const WeightedRows& sample);

}  // namespace fsee
