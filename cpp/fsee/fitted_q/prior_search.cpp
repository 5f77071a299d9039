#include "fsee/fitted_q/prior_search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "fsee/fitted_q/constants.hpp"

namespace fsee {
namespace {

// The log marginal likelihood of some targets under a prior, at the likeliest noise.
class Evidence {
 public:
  Evidence(const Design& design, const ActionPrior& prior, const WeightedSteps& steps,
           const std::vector<std::vector<double>>& targets)
      : design_(design),
        steps_(steps),
        total_(std::accumulate(steps.weights.begin(), steps.weights.end(), 0.0)) {
    for (const std::vector<double>& own : targets) {
      const double mean = dot(steps.weights, own) / std::max(total_, 1e-300);
      std::vector<double> amounts(own.size());
      double squares = 0;
      for (size_t i = 0; i < own.size(); ++i) {
        amounts[i] = steps.weights[i] * (own[i] - mean);
        squares += amounts[i] * (own[i] - mean);
      }
      if (squares > 0)
        sums_.emplace_back(cell_sums(design, prior, steps.actions, amounts), squares);
    }
  }

  double operator()(const ActionPrior& prior) const {
    const ActionRidge ridge(design_, prior, steps_.grams);
    double evidence = 0;
    for (const auto& [sums, squares] : sums_) {
      const std::vector<double> coefficients = ridge.solve(sums);
      double left = squares;
      for (size_t cell = 0, width = design_.width(); cell < sums.rows(); ++cell)
        left -= dot(std::span(coefficients).subspan(cell * width, width), sums[cell].first(width));
      evidence -= (total_ * std::log(std::max(left, 1e-6 * squares)) + ridge.log_determinant()) / 2;
    }
    return evidence;
  }

 private:
  const Design& design_;
  const WeightedSteps& steps_;
  double total_;
  std::vector<std::pair<Matrix, double>> sums_;  // with the sum of squares
};

}  // namespace

ActionPrior likeliest_prior(const Design& design, std::span<const double> scales, ActionPrior prior,
                            const WeightedSteps& steps,
                            const std::vector<std::vector<double>>& targets) {
  using fitted::kVarianceMultiples;
  if (static_cast<double>(steps.grams.size()) * std::pow(design.width(), 3) >
      fitted::kMostPriorWork)
    return prior;
  const Evidence evidence(design, prior, steps, targets);
  const auto with = [&](ActionPrior changed, bool lines, double multiple) {
    for (size_t f = 1; f < scales.size(); ++f) {
      if ((scales[f] >= 1) == lines) changed.multiples[f] = multiple;
    }
    return changed;
  };
  const ActionPrior constant =
      with(with(prior, true, kVarianceMultiples[0]), false, kVarianceMultiples[0]);
  prior = constant;
  const double of_constant = evidence(constant);
  double best = of_constant;
  const auto improves = [&](ActionPrior other) {
    const double own = evidence(other);
    if (own > best) prior = std::move(other);
    return std::exchange(best, std::max(best, own)) < own;
  };
  for (const bool lines : {true, false}) {
    for (const double multiple : std::span(kVarianceMultiples).subspan(1))
      improves(with(prior, lines, multiple));
  }
  if (best < of_constant + fitted::kEvidenceToVary) prior = constant, best = of_constant;
  if (prior.loadings.columns() > 2) {
    ActionPrior smooth = prior;
    for (double& variance : smooth.own_variances)
      variance *= variance < fitted::kActionVariance ? fitted::kSmoothMultiple : 1;
    improves(std::move(smooth));
  }
  return prior;
}

}  // namespace fsee
