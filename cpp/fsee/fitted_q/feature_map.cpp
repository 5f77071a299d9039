#include "fsee/fitted_q/feature_map.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fsee/base/parallel.hpp"
#include "fsee/terms/panel.hpp"

namespace fsee {
namespace {

using Functions = std::map<int, std::vector<Strip>>;  // basis values, by the spline's source

Strip product_of(const Product& product, const Functions& functions, double scale, size_t rows) {
  Strip out;
  std::fill_n(out.value.begin(), rows, static_cast<float>(scale));
  for (const auto& [source, number] : product)
    kernels().multiply(out, functions.at(source)[number], rows, out);
  return out;
}

std::vector<Strip> outputs_of(const Linear& sums, const Functions& functions, size_t rows) {
  std::vector<Strip> products(sums.products.size());
  std::vector<const Strip*> basis(products.size());
  for (size_t i = 0; i < products.size(); ++i) {
    products[i] = product_of(sums.products[i], functions, 1, rows);
    basis[i] = &products[i];
  }
  std::vector<Strip> outputs(sums.outputs());
  combine_each(basis, sums.weights.data(), rows, outputs);
  return outputs;
}

}  // namespace

Design::Design(size_t points, size_t width)
    : points_(points),
      width_(width),
      stride_(ceil_div(width, kLanes) * kLanes),
      rows_(points * stride_),
      strips_(blocks() * width) {}

std::vector<const Strip*> Design::strips(size_t block) const {
  std::vector<const Strip*> pointers(width_);
  for (size_t f = 0; f < width_; ++f) pointers[f] = &strips_[block * width_ + f];
  return pointers;
}

double Design::product(size_t point, std::span<const double> weights) const {
  return std::inner_product(weights.begin(), weights.end(), row(point).begin(), 0.0);
}

std::vector<double> Design::exact_products(std::span<const double> weights) const {
  return mapped(rows_up_to(points_), [&](Row point) { return product(point, weights); });
}

std::vector<double> Design::products(std::span<const double> weights, double offset) const {
  const double unit = scale_of(weights);  // so that no weight is out of a float's range
  const auto scaled = mapped(weights, [&](double weight) { return weight / unit; });
  std::vector<double> all(points_);
  Strip sums;
  for (size_t block = 0; block < blocks(); ++block) {
    kernels().combine(strips(block), scaled.data(), rows_in(block), sums);
    for (size_t i = 0; i < rows_in(block); ++i)
      all[block * kStripRows + i] = offset + unit * sums.value[i];
  }
  return all;
}

Matrix Design::gram(std::span<const Row> steps, std::span<const double> weights) const {
  Matrix sums(width_, width_);
  std::vector<Strip> strips(width_);
  Basis basis;
  for (const Strip& strip : strips) basis.push_back(&strip);
  for (size_t first = 0; first < steps.size(); first += kStripRows) {
    checkpoint();
    const size_t rows = std::min(kStripRows, steps.size() - first);
    for (size_t i = 0; i < ceil_div(rows, kLanes) * kLanes; ++i) {
      const Row step = steps[first + std::min(i, rows - 1)];
      const auto root = static_cast<float>(i < rows ? std::sqrt(weights[step]) : 0);
      const auto values = row(step);
      for (size_t f = 0; f < strips.size(); ++f) strips[f].value[i] = root * values[f];
    }
    add_upper_products(basis, basis, rows, sums);
  }
  return sums;
}

void Design::set(size_t block, size_t feature, const Strip& values) {
  strips_[block * width_ + feature] = values;
  for (size_t i = 0; i < rows_in(block); ++i)
    rows_[(block * kStripRows + i) * stride_ + feature] = values.value[i];
}

void FeatureMap::validate() const {
  for (const auto& [source, spline] : splines) {
    spline.validate();
    require(source != kChanceSource && source > forecast_source(forecasts.size()),
            "a spline has no source");
  }
  const auto require_sums = [&](const Linear& sums, size_t outputs, bool of_inputs) {
    require(sums.weights.size() == outputs * sums.products.size() && sums.outputs() == outputs &&
                all_finite(sums.weights),
            "a sum of features is malformed");
    for (const Product& product : sums.products) {
      for (const auto& [source, number] : product) {
        const size_t known = source == kChanceSource    ? chances.size()
                             : splines.contains(source) ? splines.at(source).size()
                                                        : 0;
        require(static_cast<size_t>(number) < known && (source >= 0 || !of_inputs),
                "a feature reads a function that does not exist");
      }
    }
  };
  for (size_t i = 0; i < forecasts.size(); ++i) {
    require(splines.contains(forecast_source(i)), "a forecast has no spline");
    require_sums(forecasts[i], 1, true);
  }
  require_sums(rule, rule.outputs(), true);
  require_sums(features, 1, false);
  for (const int action : chances)
    require(static_cast<size_t>(action) < rule.outputs(), "a chance is of no action");
}

Subset FeatureMap::inputs() const {
  Subset all;
  for (auto each = splines.lower_bound(0); each != splines.end(); ++each)
    all.push_back(each->first);
  return all;
}

Design FeatureMap::design(const InputValues& values, size_t points,
                          std::span<const std::vector<double>> extra) const {
  const Subset read = inputs();
  for (const int input : read)
    require(values.contains(input) && values.at(input).size() == points, "an input lacks values");
  const size_t width = features.products.size();
  Design design(points, width + extra.size());
  Functions functions{{kChanceSource, std::vector<Strip>(chances.size())}};
  for (const auto& [source, spline] : splines) functions[source].resize(spline.size());
  for (size_t block = 0; block < design.blocks(); ++block) {
    checkpoint();
    const size_t rows = design.rows_in(block);
    for (const int input : read) {
      splines.at(input).expand(std::span(values.at(input)).subspan(block * kStripRows, rows),
                               functions[input].data());
    }
    for (size_t i = 0; i < forecasts.size(); ++i) {
      const Strip forecast = outputs_of(forecasts[i], functions, rows)[0];
      const std::vector<double> wide(forecast.value.begin(), forecast.value.begin() + rows);
      splines.at(forecast_source(i)).expand(wide, functions[forecast_source(i)].data());
    }
    if (!chances.empty()) {
      std::vector<Strip> all = outputs_of(rule, functions, rows);
      softmax(all, rows);
      for (size_t i = 0; i < chances.size(); ++i) functions[kChanceSource][i] = all[chances[i]];
    }
    for (size_t f = 0; f < width; ++f)
      design.set(block, f, product_of(features.products[f], functions, features.weights[f], rows));
    for (size_t f = width; const std::vector<double>& column : extra) {
      Strip strip;
      for (size_t i = 0; i < rows; ++i)
        strip.value[i] = static_cast<float>(column[block * kStripRows + i]);
      design.set(block, f++, strip);
    }
  }
  return design;
}

void combine_each(Strips strips, const double* weights, size_t rows, std::span<Strip> sums) {
  for (size_t i = 0; i < sums.size(); ++i)
    kernels().combine(strips, weights + i * strips.size(), rows, sums[i]);
}

void softmax(std::span<Strip> logits, size_t rows) {
  Strip highest = logits[0];
  for (const Strip& logit : logits) {
    for (size_t i = 0; i < kStripRows; ++i)
      highest.value[i] = std::max(highest.value[i], logit.value[i]);
  }
  Strip total;
  for (Strip& logit : logits) {
    kernels().exponential(logit, highest, rows, logit);
    for (size_t i = 0; i < kStripRows; ++i) total.value[i] += logit.value[i];
  }
  for (size_t i = 0; i < kStripRows; ++i) total.value[i] = i < rows ? 1 / total.value[i] : 0;
  for (Strip& logit : logits) kernels().multiply(logit, total, rows, logit);
}

}  // namespace fsee
