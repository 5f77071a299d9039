#include "fsee/fitted_q/prior_search.hpp"

#include <algorithm>
#include <cmath>

#include "fsee/fitted_q/constants.hpp"

namespace fsee {
namespace {

// The log marginal likelihood of the targets under a prior, with the noise variance profiled out.
class Evidence {
 public:
  Evidence(const Design& design, const ActionPrior& prior, const WeightedSteps& steps,
           std::span<const double> targets)
      : design_(design), grams_(steps.grams), total_(sum_of(steps.weights)) {
    const double mean = dot(steps.weights, targets) / std::max(total_, 1e-300);
    std::vector<double> amounts(targets.size());
    for (size_t i = 0; i < targets.size(); ++i) {
      amounts[i] = steps.weights[i] * (targets[i] - mean);
      squares_ += amounts[i] * (targets[i] - mean);
    }
    sums_ = cell_sums(design, prior, steps.actions, amounts);
  }

  double operator()(const ActionPrior& prior) const {
    if (squares_ == 0) return 0;
    const ActionRidge ridge(design_, prior, grams_);
    const double left = squares_ - dot(ridge.solve(sums_), sums_);
    return -(total_ * std::log(std::max(left, 1e-6 * squares_)) + ridge.log_determinant()) / 2;
  }

 private:
  const Design& design_;
  const std::vector<Matrix>& grams_;
  double total_, squares_ = 0;
  std::vector<double> sums_;
};

}  // namespace

std::vector<double> finer_shrunk(std::span<const double> scales, size_t width, double multiple) {
  std::vector<double> multiples(width, 1);
  for (size_t f = 0; f < scales.size(); ++f) multiples[f] = scales[f] >= 1 ? 1 : multiple;
  return multiples;
}

ActionPrior likeliest_prior(const Design& design, std::span<const double> scales, ActionPrior prior,
                            const WeightedSteps& steps, std::span<const double> targets) {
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
  prior = with(with(prior, true, kVarianceMultiples[0]), false, kVarianceMultiples[0]);
  double best = evidence(prior);
  const auto consider = [&](ActionPrior other) {
    const double found = evidence(other);
    if (found > best) prior = std::move(other), best = found;
  };
  for (const double multiple : fitted::kSharedMultiples) {
    ActionPrior plainer = prior;
    plainer.shared_multiples = finer_shrunk(scales, design.width(), multiple);
    consider(std::move(plainer));
  }
  const ActionPrior constant = prior;
  const double of_constant = best;
  for (const bool lines : {true, false}) {
    for (const double multiple : std::span(kVarianceMultiples).subspan(1))
      consider(with(prior, lines, multiple));
  }
  if (best < of_constant + fitted::kEvidenceToVary) prior = constant, best = of_constant;
  if (prior.loadings.columns() > 2) {
    ActionPrior smooth = prior;
    for (double& variance : smooth.own_variances)
      variance *= variance < fitted::kActionVariance ? fitted::kSmoothMultiple : 1;
    consider(std::move(smooth));
  }
  return prior;
}

}  // namespace fsee
