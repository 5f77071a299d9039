// The rows that rules are learned from: their classes, and how much each counts.
#pragma once

#include "fsee/base/random.hpp"
#include "fsee/data/table.hpp"

namespace fsee {

// Weights are finite and not negative, and one is positive.
void require_weights(std::span<const double> weights, size_t rows);

struct Examples {
  Outcome outcome;
  std::span<const double> values;   // of a real target, whose classes are its bins; else empty
  std::span<const double> weights;  // a row that is held out has none

  size_t rows() const { return outcome.codes.size(); }
  void require_rows(size_t count) const;
};

// Rows of positive weight, ascending. Their weights add up to the number of equal rows that would
// tell as much (Kish's effective size), so that tests can read sums of them as counts.
struct WeightedRows {
  std::vector<Row> rows;
  std::vector<double> weights;
};

// An epoch in random order: each sample as often as its weight, randomly rounded, or once if there
// are no weights. The mean of those that have weight is once.
std::vector<Row> rows_to_show(size_t samples, std::span<const double> weights, Random& random);

// Exact if all values are equal.
double weighted_mean(std::span<const double> values, std::span<const double> weights);

// About `most` rows at most. The commonest classes are thinned, and their weights make up for it.
WeightedRows sample_rows(const Examples& examples, size_t most, std::uint64_t seed);

// A real target in a sample's rows, less its mean and over its deviation. Classes give no values.
struct Standardised {
  std::vector<double> values;
  double mean = 0, deviation = 1;
};
Standardised standardised(const Examples& examples, const WeightedRows& sample);

}  // namespace fsee
