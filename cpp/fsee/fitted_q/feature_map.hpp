// Computes a value function's features, at any states, as products of splines of the inputs.
#pragma once

#include "fsee/fitted_q/spline.hpp"
#include "fsee/math/cholesky.hpp"

namespace fsee {

using InputValues = std::map<int, std::vector<double>>;  // by input, then by state

// A basis function, as (source, index). Its source is an input, a fitted sum or `kChanceSource`.
using SplineFunction = std::pair<int, int>;
using Product = std::vector<SplineFunction>;  // an empty product is the constant 1

inline constexpr int kChanceSource = -1;  // the source of logging probabilities
constexpr int forecast_source(size_t number) { return -2 - static_cast<int>(number); }

// Linear combinations of products of basis functions. Weights are by output and then by product.
struct Linear {
  std::vector<Product> products;
  std::vector<double> weights;

  size_t outputs() const { return products.empty() ? 0 : weights.size() / products.size(); }
};

// A design matrix with a row per state ("point"), stored both by row and by column for speed.
class Design {
 public:
  Design(size_t points, size_t width);

  size_t points() const { return points_; }
  size_t width() const { return width_; }
  // One point's features, padded with zeros to a multiple of the SIMD width.
  std::span<const float> row(size_t point) const { return {&rows_[point * stride_], stride_}; }
  size_t stride() const { return stride_; }
  // The dot product of `weights` with the first `weights.size()` features of row `point`.
  double product(size_t point, std::span<const double> weights) const;
  // `offset` plus every row's dot product with `weights`, which is in single precision.
  std::vector<double> products(std::span<const double> weights, double offset = 0) const;
  // The same in double precision, which is slower, for a sum whose offset may dwarf its spread.
  std::vector<double> exact_products(std::span<const double> weights) const;
  // Frees the copy by row, where only `products` and `strips` are still needed.
  void drop_rows() { rows_ = std::vector<float>(); }
  // The upper triangle of the weighted Gram matrix of the rows `steps`. `weights` covers all rows.
  Matrix gram(std::span<const Row> steps, std::span<const double> weights) const;

  // Rows are grouped in blocks of 256. A strip holds one feature's values in one block.
  size_t blocks() const { return ceil_div(points_, kStripRows); }
  size_t rows_in(size_t block) const { return std::min(kStripRows, points_ - block * kStripRows); }
  std::vector<const Strip*> strips(size_t block) const;
  void set(size_t block, size_t feature, const Strip& values);

 private:
  size_t points_, width_, stride_;
  std::vector<float> rows_;
  std::vector<Strip> strips_;
};

struct FeatureMap {
  std::map<int, Spline> splines;  // by input, or by `forecast_source`
  std::vector<Linear> forecasts;  // each predicts a next value or a continuous action
  Linear rule;                    // the logging policy's logits from the splines; may be empty
  Subset chances;                 // the actions whose probabilities under `rule` are features
  Linear features;                // each product times its weight is one feature

  void validate() const;
  Subset inputs() const;
  // The design matrix of `points` states. The `extra` columns are appended unchanged.
  Design design(const InputValues& values, size_t points,
                std::span<const std::vector<double>> extra = {}) const;
};

// Sets each of `sums` to its row of `weights` times `strips`.
void combine_each(Strips strips, const double* weights, size_t rows, std::span<Strip> sums);
void softmax(std::span<Strip> logits, size_t rows);

}  // namespace fsee
