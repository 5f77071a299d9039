// Designs from plain columns, and a naive ridge regression, for the tests of smoothers.
#pragma once

#include "fsee/fitted_q/ridge.hpp"
#include "sum_problems.hpp"

namespace fsee {

inline Design design_from(const Columns& features) {
  Design design(features[0].size(), features.size());
  for (size_t block = 0; block < design.blocks(); ++block) {
    for (size_t f = 0; f < features.size(); ++f) {
      Strip strip;
      std::copy_n(&features[f][block * kStripRows], design.rows_in(block), strip.value.begin());
      design.set(block, f, strip);
    }
  }
  return design;
}

inline std::vector<Code> drawn_actions(int choices, size_t count, Random& random) {
  const Column labels = random_labels(choices, count, random);
  return {labels.begin(), labels.end()};
}

// A ridge regression with every latent part as an unknown of its own, each of unit variance.
struct DenseRidge {
  using Features = std::function<Column(size_t point, Code action)>;

  DenseRidge(Features features, const std::vector<Code>& actions, const Column& weights)
      : features(std::move(features)) {
    const size_t size = this->features(0, 0).size();
    for (size_t i = 0; i < size; ++i) precision.emplace_back(size)[i] = 1;
    for (size_t r = 0; r < weights.size(); ++r) {
      const Column f = this->features(r, actions[r]);
      for (size_t i = 0; i < size; ++i) {
        for (size_t j = 0; j < size && f[i] != 0; ++j) precision[i][j] += weights[r] * f[i] * f[j];
      }
    }
  }

  // At the `asked` actions, after solving for `amounts` at `actions`.
  Column predictions(const std::vector<Code>& actions, const Column& amounts,
                     const std::vector<Code>& asked) const {
    Column sums(precision.size());
    for (size_t r = 0; r < amounts.size(); ++r) {
      for (size_t i = 0; const double value : features(r, actions[r]))
        sums[i++] += amounts[r] * value;
    }
    const Column parts = naive_solve(precision, sums);
    return column_of(asked.size(), [&](size_t r) {
      return asked[r] == Smoother::kNoAction ? 0 : naive_dot(parts, features(r, asked[r]));
    });
  }

  double standard_error(size_t point, Code action) const {
    const Column f = features(point, action);
    return std::sqrt(naive_dot(f, naive_solve(precision, f)));
  }

  // The sum of the logs of the pivots.
  double log_determinant() const {
    Columns left = precision;
    double total = 0;
    for (size_t i = 0; i < left.size(); ++i) {
      total += std::log(left[i][i]);
      for (size_t k = i + 1; k < left.size(); ++k) {
        const double times = left[k][i] / left[i][i];
        for (size_t j = i; j < left.size(); ++j) left[k][j] -= times * left[i][j];
      }
    }
    return total;
  }

  Features features;
  Columns precision;
};

}  // namespace fsee
