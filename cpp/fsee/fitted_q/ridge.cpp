#include "fsee/fitted_q/ridge.hpp"

#include <algorithm>
#include <cmath>

#include "fsee/base/parallel.hpp"
#include "fsee/fitted_q/constants.hpp"

namespace fsee {
namespace {

using namespace fitted;

// Each action's rank in one of its components, scaled from -1 to 1; empty if that has no order.
std::vector<double> places_in(const Observed& part) {
  const std::vector<double> levels = few_values(part.values, part.values.size());
  if (part.labels || levels.size() < 2) return {};
  std::vector<double> places;
  for (const double value : part.values) {
    const auto rank = static_cast<double>(std::ranges::lower_bound(levels, value) - levels.begin());
    places.push_back(std::isnan(value) ? 0 : 2 * rank / static_cast<double>(levels.size() - 1) - 1);
  }
  return places;
}

Matrix inverse_of(const Cholesky& factor) {
  Matrix inverse(factor.size(), factor.size());
  for (size_t i = 0; i < factor.size(); ++i) {
    inverse[i][i] = 1;
    factor.whiten(inverse[i]);
    factor.unwhiten(inverse[i]);
  }
  return inverse;
}

Cholesky factor_of(Matrix matrix) {
  const std::vector<double> floors(matrix.rows());
  return {std::move(matrix), floors};
}

void add_scaled(double scale, std::span<const double> from, std::span<double> to) {
  const double negated = -scale;
  kernels().subtract_rows(from.data(), 0, {&negated, 1}, to.first(from.size()));
}

}  // namespace

ActionPrior::ActionPrior(const std::vector<Observed>& action_parts, std::span<const Code> usual)
    : usual(usual) {
  double own_variance = kActionVariance * kOwnShare;
  const size_t actions = action_parts[0].values.size();
  std::vector<std::vector<double>> shared{std::vector(actions, std::sqrt(kSharedVariance))};
  size_t slopes = 0;
  for (const Observed& part : action_parts) {
    std::vector<double> slope = places_in(part);
    if (slope.empty() || slopes == kMostSlopes) continue;
    ++slopes;
    std::vector<double> bend = slope;
    for (double& value : slope) value *= std::sqrt(kActionVariance * kSlopeShare);
    for (double& value : bend) value *= value * std::sqrt(kActionVariance * kBendShare);
    shared.push_back(std::move(slope));
    if (action_parts.size() == 1 && actions > 2) shared.push_back(std::move(bend));
  }
  if (slopes < action_parts.size()) own_variance += kActionVariance * (kSlopeShare + kBendShare);
  const size_t sides = usual.empty() ? 1 : 2;
  loadings = Matrix(sides * actions, shared.size() + sides - 1);
  for (size_t cell = 0; cell < loadings.rows(); ++cell) {
    for (size_t k = 0; k < shared.size(); ++k) loadings[cell][k] = shared[k][cell % actions];
    if (sides > 1)
      loadings[cell].back() = (cell < actions ? 1 : -1) * std::sqrt(kActionVariance / 4);
  }
  // Extra variance lets the effect of being the logging policy's likeliest action vary by action.
  if (sides > 1) own_variance += kActionVariance * kOwnShare;
  for (size_t cell = 0; cell < loadings.rows(); ++cell) {
    const bool is_outside = std::isnan(action_parts[0].values[cell % actions]);
    own_variances.push_back(is_outside ? kActionVariance : own_variance);
  }
}

std::vector<Matrix> cell_grams(const Design& design, const ActionPrior& prior,
                               std::span<const Code> actions, std::span<const double> weights) {
  std::vector<std::vector<Row>> steps(prior.loadings.rows());
  for (Row i = 0; i < weights.size(); ++i) {
    if (weights[i] > 0) steps[prior.cell(i, actions[i])].push_back(i);
  }
  std::vector<Matrix> grams(steps.size());
  for (size_t cell = 0; cell < steps.size(); ++cell) {
    if (!steps[cell].empty()) grams[cell] = design.gram(steps[cell], weights);
  }
  return grams;
}

// Eliminates each cell (action) from the normal equations. With R the prior precision of its
// unshared part, D = its Gram matrix + R, b = X'y and m its shared part, its coefficients are D^-1
// (b + R m). The shared parts' system then has R - R D^-1 R in place of the Gram matrix.
ActionRidge::ActionRidge(const Design& design, const ActionPrior& prior,
                         const std::vector<Matrix>& grams)
    : design_(design), prior_(prior) {
  const size_t width = design.width();
  const size_t shared = prior.loadings.columns();
  Matrix system(shared * width, shared * width);
  std::vector<double> precisions(width);
  for (size_t cell = 0; cell < grams.size(); ++cell) {
    checkpoint();
    const bool has_steps = grams[cell].rows() > 0;
    Matrix gram = has_steps ? grams[cell] : Matrix(width, width);
    for (size_t i = 0; i < width; ++i)
      gram[i][i] += precisions[i] = 1 / (prior.own_variances[cell] * prior.multiple(i));
    cell_factors_.push_back(factor_of(std::move(gram)));
    if (!has_steps) continue;
    Matrix left = inverse_of(cell_factors_.back());
    const auto loadings = prior.loadings[cell];
    for (size_t i = 0; i < width; ++i) {
      for (size_t j = 0; j < width; ++j) left[i][j] *= -precisions[i] * precisions[j];
      left[i][i] += precisions[i];
      for (size_t k = 0; k < shared; ++k) {
        for (size_t l = k; l < shared; ++l)
          add_scaled(loadings[k] * loadings[l], left[i], system[k * width + i].subspan(l * width));
      }
    }
  }
  std::vector<double> scales(system.rows());
  for (size_t i = 0; i < scales.size(); ++i) {
    scales[i] = std::sqrt(prior.multiple(i % width, i / width));
    couplings_.push_back(scales[i] / prior.multiple(i % width));
  }
  for (size_t i = 0; i < scales.size(); ++i) {
    for (size_t j = i; j < scales.size(); ++j) system[i][j] *= scales[i] * scales[j];
    system[i][i] += 1;
  }
  shared_ = factor_of(std::move(system));
}

void ActionRidge::add_loaded(size_t cell, size_t k, std::span<const double> from,
                             std::span<double> to) const {
  const double loading = prior_.loadings[cell][k] / prior_.own_variances[cell];
  const size_t width = design_.width();
  for (size_t f = 0; f < width; ++f) to[f] += loading * from[f] * couplings_[k * width + f];
}

std::vector<double> cell_sums(const Design& design, const ActionPrior& prior,
                              std::span<const Code> actions, std::span<const double> amounts) {
  Matrix sums(prior.loadings.rows(), design.stride());
  const auto add_row = kernels().add_row;
  for (size_t i = 0; i < amounts.size(); ++i) {
    if (amounts[i] != 0) add_row(design.row(i), amounts[i], sums[prior.cell(i, actions[i])].data());
  }
  std::vector<double> unpadded;
  for (size_t cell = 0; cell < sums.rows(); ++cell)
    std::ranges::copy(sums[cell].first(design.width()), std::back_inserter(unpadded));
  return unpadded;
}

std::vector<double> ActionRidge::solve(std::vector<double> sums) const {
  const size_t width = design_.width();
  const size_t parts = prior_.loadings.columns();
  std::vector<double> shared(shared_.size());
  for (size_t cell = 0; cell < cell_factors_.size(); ++cell) {
    const auto of_cell = std::span(sums).subspan(cell * width, width);
    const auto alone = cell_factors_[cell].solve({of_cell.begin(), of_cell.end()});
    for (size_t k = 0; k < parts; ++k)
      add_loaded(cell, k, alone, std::span(shared).subspan(k * width));
  }
  shared = shared_.solve(std::move(shared));
  for (size_t cell = 0; cell < cell_factors_.size(); ++cell) {
    const auto of_cell = std::span(sums).subspan(cell * width, width);
    for (size_t k = 0; k < parts; ++k)
      add_loaded(cell, k, std::span(shared).subspan(k * width), of_cell);
    cell_factors_[cell].whiten(of_cell);
    cell_factors_[cell].unwhiten(of_cell);
  }
  return sums;
}

double ActionRidge::log_determinant() const {
  double total = 0;
  for (size_t i = 0; i < shared_.size(); ++i) total += 2 * std::log(shared_.row(i)[0]);
  for (size_t cell = 0; cell < cell_factors_.size(); ++cell) {
    for (size_t f = 0; f < design_.width(); ++f)
      total += 2 * std::log(cell_factors_[cell].row(f)[0]) +
               std::log(prior_.own_variances[cell] * prior_.multiple(f));
  }
  return total;
}

std::vector<double> ActionRidge::predict(std::span<const double> coefficients,
                                         std::span<const Code> actions) const {
  const size_t width = design_.width();
  std::vector<float> padded(cell_factors_.size() * design_.stride());
  for (size_t i = 0; i < coefficients.size(); ++i)
    padded[i / width * design_.stride() + i % width] = static_cast<float>(coefficients[i]);
  std::vector<double> values(actions.size());
  const auto row_product = kernels().row_product;
  for (size_t i = 0; i < values.size(); ++i) {
    if (actions[i] == kNoAction) continue;
    values[i] = row_product(design_.row(i), &padded[prior_.cell(i, actions[i]) * design_.stride()]);
  }
  return values;
}

// A cell's posterior covariance is D^-1 + D^-1 R M R D^-1, where R is the prior precision of its
// unshared part, D is its Gram matrix + R, and M is its shared part's posterior covariance.
std::vector<double> ActionRidge::error_roots() const {
  const size_t width = design_.width();
  const Matrix shared = inverse_of(shared_);
  std::vector<double> roots;
  for (size_t cell = 0; cell < cell_factors_.size(); ++cell) {
    checkpoint();
    Matrix part(width, width);
    std::vector<double> loaded(width);
    for (size_t row = 0; row < shared.rows(); ++row) {
      std::ranges::fill(loaded, 0);
      for (size_t l = 0; l < prior_.loadings.columns(); ++l)
        add_loaded(cell, l, shared[row].subspan(l * width), loaded);
      add_scaled(prior_.loadings[cell][row / width] / prior_.own_variances[cell] * couplings_[row],
                 loaded, part[row % width]);
    }
    Matrix covariance(width, width);
    for (size_t i = 0; i < width; ++i) {
      const auto solved = cell_factors_[cell].solve({part[i].begin(), part[i].end()});
      for (size_t j = 0; j < width; ++j) covariance[j][i] = solved[j] + (i == j ? 1 : 0);
    }
    for (size_t i = 0; i < width; ++i) {
      cell_factors_[cell].whiten(covariance[i]);
      cell_factors_[cell].unwhiten(covariance[i]);
    }
    const Cholesky root = factor_of(std::move(covariance));
    for (size_t i = 0; i < width; ++i)
      roots.insert(roots.end(), root.row(i).begin(), root.row(i).end());
  }
  return roots;
}

}  // namespace fsee
