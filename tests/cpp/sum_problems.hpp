// Tables of real columns, and naive regressions, for the tests of sums of terms.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "fsee/boundary/boundary.hpp"
#include "fsee/data/edges.hpp"
#include "fsee/terms/regression.hpp"
#include "random_problems.hpp"

namespace fsee {

using Column = std::vector<double>;
using Columns = std::vector<Column>;

// Within `error` times one more than its size.
inline doctest::Approx about(double value, double error = 1e-4) {
  return doctest::Approx(value).epsilon(error);
}

inline double largest_gap(std::span<const double> a, std::span<const double> b) {
  REQUIRE(a.size() == b.size());
  double gap = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    if (std::isnan(a[i] - b[i])) return INFINITY;
    gap = std::max(gap, std::abs(a[i] - b[i]));
  }
  return gap;
}

inline double normal(Random& random) {
  const double radius = std::sqrt(-2 * std::log(1 - random.uniform()));
  return radius * std::cos(2 * std::numbers::pi * random.uniform());
}

inline double chance_of(double logit) { return 1 / (1 + std::exp(-logit)); }
inline bool toss(double logit, Random& random) { return random.uniform() < chance_of(logit); }

inline Column column_of(size_t rows, const std::function<double(size_t)>& value) {
  Column column(rows);
  for (size_t r = 0; r < rows; ++r) column[r] = value(r);
  return column;
}

inline Columns normal_columns(size_t count, size_t rows, Random& random) {
  Columns columns(count);
  for (Column& column : columns) column = column_of(rows, [&](size_t) { return normal(random); });
  return columns;
}

inline Column random_labels(int arity, size_t rows, Random& random) {
  return column_of(rows, [&](size_t) { return random.below(arity); });
}

// Whole numbers from 0 are their own codes. Other values are binned, with a last code for NaN.
inline Levels coded(Column values) {
  if (std::ranges::all_of(values, [](double v) { return v >= 0 && v == std::floor(v); })) {
    return {{values.begin(), values.end()}, static_cast<int>(std::ranges::max(values)) + 1};
  }
  for (double& value : values) value = std::isnan(value) ? INFINITY : value;
  Levels bins = levels_of(values, 4);
  for (size_t r = 0; r < values.size(); ++r) {
    if (std::isinf(values[r])) bins.codes[r] = static_cast<Code>(bins.count);
  }
  return {bins.codes, bins.count + 1, false};
}

// Keeps views of the real columns.
inline Table table_of(const Columns& columns) {
  std::vector<std::vector<Code>> codes;
  std::vector<int> arities;
  Subset real;
  for (const int f : first_features(columns.size())) {
    const Levels own = coded(columns[f]);
    codes.push_back(own.codes), arities.push_back(own.count);
    if (!own.distinct) real.push_back(f);
  }
  Table table = Table::of_columns(codes, arities);
  for (const int f : real) table.keep_values(f, Strided<double>::of(columns[f]));
  return table;
}

// Columns and a target, each real unless it holds whole numbers from 0. Those are labels, except in
// the columns that are `ordered`.
struct Frame {
  explicit Frame(Columns columns, Column outcome = {0}, const Subset& ordered = {})
      : x(std::move(columns)), y(std::move(outcome)), classes(coded(y)), table(table_of(x)) {
    for (const int f : ordered)
      table.keep_levels(f, column_of(table.arity(f), [](size_t code) { return code; }));
    variables = variables_of(table, all(), 1, 1);
    target = {classes.outcome(), {}, !classes.distinct};
    if (target.real) target.values = y;
  }
  Frame(const Frame&) = delete;  // the table and the target point into it

  void relate(Relation given) { target.relation = &(relation = std::move(given)); }
  Subset all() const { return first_features(x.size()); }
  std::vector<Row> rows() const { return rows_up_to(table.rows()); }
  Scale scale() const { return target.real ? Scale::kValues : Scale::kClasses; }
  Response response() const { return response_of(table, target, scale(), rows()); }
  Term term(const Subset& features, Shape shape = Shape::kLine) const {
    return term_of(variables, features, shape);
  }
  Sum lines(const Subset& features) const {
    Sum sum;
    for (const int feature : features) sum.push_back(term({feature}));
    return sum;
  }
  Regression fit(const Response& response, const Sum& sum) const {
    Regression model = Regression(variables, response).refitted(sum);
    model.settle();
    return model;
  }
  Boundary boundary(const BoundarySettings& settings = {}) {
    return find_boundary(table, variables, target, all(), settings);
  }

  Columns x;
  Column y;
  Levels classes;
  Table table;
  Variables variables;
  Target target;
  Relation relation;
};

inline Relation related_by(const std::vector<Row>& groups) {
  return {{{Kinship::Kind::kGroups, Chains::of_units(groups, rows_up_to(groups.size()))}}, groups};
}

// The constant, and then the basis functions of `sum`, on every row.
inline Columns design_of(const Frame& frame, const Sum& sum) {
  Panel panel(frame.variables);
  const Basis basis = panel.add_with_constant(sum);
  Columns design(basis.size());
  const auto rows = frame.rows();
  for (size_t first = 0; first < rows.size(); first += kStripRows) {
    const size_t count = std::min(kStripRows, rows.size() - first);
    panel.fill(std::span(rows).subspan(first, count));
    for (size_t i = 0; i < basis.size(); ++i)
      design[i].insert(design[i].end(), basis[i]->value.begin(), basis[i]->value.begin() + count);
  }
  return design;
}

inline double naive_dot(const Column& a, const Column& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

inline double naive_correlation(Column a, Column b) {
  for (Column* own : {&a, &b}) {
    const double mean = std::accumulate(own->begin(), own->end(), 0.0) / std::ssize(*own);
    for (double& value : *own) value -= mean;
  }
  return naive_dot(a, b) / std::sqrt(naive_dot(a, a) * naive_dot(b, b));
}

// Gauss-Jordan elimination, for a positive definite matrix.
inline Column naive_solve(Columns a, Column b) {
  for (size_t i = 0; i < b.size(); ++i) {
    for (size_t k = 0; k < b.size(); ++k) {
      const double times = k == i ? 0 : a[k][i] / a[i][i];
      for (size_t j = 0; j < b.size(); ++j) a[k][j] -= times * a[i][j];
      b[k] -= times * b[i];
    }
  }
  for (size_t i = 0; i < b.size(); ++i) b[i] /= a[i][i];
  return b;
}

struct NaiveFit {
  Column coefficients, predictions, residuals;
  Columns hessian;
  double deviance = 0;
};

// Least squares or, with a `ridge` on all coefficients but the first, a logit, by Newton steps.
inline NaiveFit naive_fit(const Columns& design, const Column& y, double ridge = 0) {
  const size_t size = design.size();
  const bool logistic = ridge > 0;
  NaiveFit fit{Column(size), y, y};
  for (int steps = logistic ? 7 : 1; true; --steps) {
    fit.hessian.assign(size, Column(size));
    fit.deviance = 0;
    Column gradient(size);
    for (size_t r = 0; r < y.size(); ++r) {
      double sum = 0;
      for (size_t i = 0; i < size; ++i) sum += fit.coefficients[i] * design[i][r];
      const double mean = logistic ? chance_of(sum) : sum;
      const double error = y[r] - mean;
      fit.predictions[r] = sum, fit.residuals[r] = error;
      fit.deviance += logistic ? -2 * std::log(1 - std::abs(error)) : error * error;
      for (size_t i = 0; i < size; ++i) {
        gradient[i] += design[i][r] * error;
        const double weighted = design[i][r] * (logistic ? mean * (1 - mean) : 1);
        for (size_t j = 0; j < size; ++j) fit.hessian[i][j] += weighted * design[j][r];
      }
    }
    for (size_t i = 1; i < size; ++i) {
      fit.hessian[i][i] += ridge, gradient[i] -= ridge * fit.coefficients[i];
      fit.deviance += ridge * fit.coefficients[i] * fit.coefficients[i];
    }
    if (steps == 0) return fit;
    const Column step = naive_solve(fit.hessian, gradient);
    for (size_t i = 0; i < size; ++i) fit.coefficients[i] += step[i];
  }
}

}  // namespace fsee
