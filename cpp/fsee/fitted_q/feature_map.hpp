// The features of a value function, from the inputs at any points.
#pragma once

#include "fsee/fitted_q/spline.hpp"
#include "fsee/math/cholesky.hpp"

namespace fsee {

using InputValues = std::map<int, std::vector<double>>;  // by input, then by point

// A basis function, as (source, index). A source is an input, a forecast or `kChanceSource`.
using SplineFunction = std::pair<int, int>;
using Product = std::vector<SplineFunction>;  // an empty product is the constant 1

inline constexpr int kChanceSource = -1;  // the source of logging probabilities
constexpr int forecast_source(size_t number) { return -2 - static_cast<int>(number); }

// Weighted sums of products, with the weights by sum and then by product.
struct Linear {
  std::vector<Product> products;
  std::vector<double> weights;

  size_t outputs() const { return products.empty() ? 0 : weights.size() / products.size(); }
};

// The features at some points, laid out for both sums over points and sums over features.
class Design {
 public:
  Design(size_t points, size_t width);

  size_t points() const { return points_; }
  size_t width() const { return width_; }
  // One point's features, padded with zeros to a multiple of the SIMD width.
  std::span<const float> row(size_t point) const { return {&rows_[point * stride_], stride_}; }
  size_t stride() const { return stride_; }
  // The sum of a point's first features times `weights`.
  double product(size_t point, std::span<const double> weights) const;
  // The upper triangle of the features' Gram matrix over `steps`. `weights` is by point.
  Matrix gram(std::span<const Row> steps, std::span<const double> weights) const;

  // Points are grouped in blocks of 256. A strip holds one feature's values in one block.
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
  std::map<int, Spline> splines;  // by source
  std::vector<Linear> forecasts;  // each predicts one number from the inputs' splines
  Linear rule;                    // the logging policy's logits from the splines; may be empty
  Subset chances;                 // the actions whose probabilities under `rule` are features
  Linear features;                // each product times its weight is one feature

  void validate() const;
  Subset inputs() const;
  // `extra` columns, with a value for each point, follow the features as they are.
  Design design(const InputValues& values, size_t points,
                std::span<const std::vector<double>> extra = {}) const;
};

// Sets each of `sums` to its row of `weights` times `strips`.
void combine_each(Strips strips, const double* weights, size_t rows, std::span<Strip> sums);
void softmax(std::span<Strip> logits, size_t rows);

}  // namespace fsee
