#include "fsee/rules/rule_regression.hpp"

#include <cmath>
#include <tuple>

#include "fsee/base/parallel.hpp"
#include "fsee/rules/constants.hpp"
#include "fsee/rules/tweedie.hpp"

namespace fsee {
namespace {

using namespace rules;

constexpr int kMostNewtonSteps = 30, kMostPasses = 10;
constexpr double kSettledMove = 0.05;  // an intercept change, in log-odds, that counts as converged
constexpr double kLongestStep = 2;     // the cap on a Newton step, in log-odds
constexpr double kSettledGain = 0.02;  // Newton stops when a step gains less chi-squared
constexpr double kLeanErrors = 2;      // a marginal z-score this large fixes a rule's sign
constexpr double kFarthestLines = 100;  // the cap on the lines' log-odds, so that exp stays finite

Standardised over_their_mean(const Examples& examples, const WeightedRows& sample) {
  Standardised real{mapped(sample.rows, [&](Row row) { return examples.values[row]; })};
  const double mean = std::max(weighted_mean(real.values, sample.weights), 1e-100);
  for (double& value : real.values) value /= mean;
  real.mean = std::log(mean);
  return real;
}

}  // namespace

RuleRegression::RuleRegression(const Examples& examples, const WeightedRows& sample,
                               const RuleTerm& intercept, double shrinkage)
    : intercept_(&intercept),
      weights_(sample.weights),
      classes_(examples.values.empty() ? examples.outcome.classes : 1),
      power_(examples.power),
      real_(power_ == 0 ? standardised(examples, sample) : over_their_mean(examples, sample)),
      ridges_{is_linear() ? kValueRidge : kLogitRidge,
              is_real() ? kValueLineRidge : kLogitLineRidge},
      equations_(classes_ == 2 ? 1 : classes_) {
  // A real target has about four times the curvature of an even class.
  ridges_.rule += shrinkage * (is_real() ? 4 : 1), ridges_.line += shrinkage * (is_real() ? 4 : 1);
  std::vector<double> counts(examples.outcome.classes, kPseudoRows);
  for (size_t i = 0; i < sample.rows.size(); ++i) {
    labels_.push_back(examples.outcome.codes[sample.rows[i]]);
    counts[labels_.back()] += weights_[i];
  }
  if (is_real()) return;
  for (size_t e = 0; e < equations(); ++e)
    equations_[e].intercept = std::log(counts[label(e)] / counts[0]);
  odds_.assign(labels_.size(), sum_of(counts) / counts[0]);
}

size_t RuleRegression::size() const {
  return sum_of<size_t>(equations_, [](const Equation& each) { return each.terms.size(); });
}

size_t RuleRegression::conditions() const {
  return sum_of<size_t>(equations_, [](const Equation& each) {
    return sum_of<size_t>(each.terms, [](const Weighted& one) { return one.term.conditions(); });
  });
}

RuleRegression::Fixed RuleRegression::fixed_for(size_t equation) const {
  const std::vector<double> targets =
      is_real() ? real_.values
                : mapped(labels_, [&](Code each) { return each == label(equation) ? 1.0 : 0.0; });
  std::vector<double> others(odds_.size(), 1);
  if (classes_ > 2) {
    constexpr double kRounding = 1e-12;  // what a subtraction leaves below this share is noise
    const std::vector<double> predicted = predictions(equations_[equation]);
    for (size_t i = 0; i < predicted.size(); ++i)
      others[i] = std::max(odds_[i] - predicted[i], kRounding * odds_[i]);
  }
  const double mean = weighted_mean(targets, weights_);
  std::vector<double> excesses(targets.size());
  for (size_t i = 0; i < targets.size(); ++i) excesses[i] = weights_[i] * (targets[i] - mean);
  return {targets, std::move(others), MaskedSums(excesses),
          dot(excesses, targets) / sum_of(weights_)};
}

// Each row's sum over the equation's lines. Empty if it has none.
std::vector<double> RuleRegression::line_sums(const Equation& equation) const {
  std::vector<double> sums;
  for (const auto& [term, weight, chi_squared] : equation.terms) {
    if (!term.line) continue;
    sums.resize(labels_.size());
    for (size_t i = 0; i < sums.size(); ++i) sums[i] += weight * term.line->values[i];
  }
  return sums;
}

// Each row's prediction; unless that is linear, the exponential of the linear predictor.
std::vector<double> RuleRegression::predictions(const Equation& equation) const {
  const auto linked = [&](double sum) {
    const double total = equation.intercept + sum;
    return is_linear() ? total : std::exp(std::clamp(total, -kFarthestLines, kFarthestLines));
  };
  std::vector<double> all = mapped(line_sums(equation), linked);
  all.resize(labels_.size(), linked(0));
  for (const Weighted& each : equation.terms) {
    const double times = is_linear() ? 1 : std::exp(each.weight);
    const double plus = is_linear() ? each.weight : 0;
    for_each_row(each.term.rows, [&](size_t i) { all[i] = all[i] * times + plus; });
  }
  return all;
}

RuleTest RuleRegression::test_at(const Equation& equation, const Fixed& fixed) const {
  const std::vector<double> predicted = predictions(equation);
  std::vector<double> residuals(predicted.size());
  std::vector<double> curvatures(predicted.size());
  double pearson = 0;
  for (size_t i = 0; i < predicted.size(); ++i) {
    if (!is_real()) {
      const double chance = predicted[i] / (predicted[i] + fixed.others[i]);
      residuals[i] = weights_[i] * (fixed.targets[i] - chance);
      curvatures[i] = weights_[i] * chance * (1 - chance);
      continue;
    }
    const double slope = is_linear() ? 1 : predicted[i];  // of the mean, by the linear predictor
    const double share = weights_[i] * (power_ <= 1 ? 1 : std::pow(slope, 1 - power_));
    const double error = fixed.targets[i] - predicted[i];
    residuals[i] = share * error;
    curvatures[i] = share * slope;
    pearson += residuals[i] * error / slope;
  }
  const double precision = is_real() ? 1 / std::max(pearson / sum_of(weights_), kLeastVariance) : 1;
  for (size_t i = 0; is_real() && i < predicted.size(); ++i)
    residuals[i] *= precision, curvatures[i] *= precision;
  std::vector<const RuleTerm*> basis{intercept_};
  for (const Weighted& each : equation.terms) basis.push_back(&each.term);
  RuleTest test(std::move(residuals), std::move(curvatures), fixed.excesses, basis, ridges_);
  if (is_real()) {
    // A far stronger effect can flip a true rule's marginal sign, so a weak sign is not enforced.
    test.demand(
        std::min((kFewestCovered - 0.5) * precision, kEnoughCovered * test.total().curvature),
        kLeanErrors * kLeanErrors * fixed.variance / precision);
  }
  return test;
}

RuleTest RuleRegression::newton(Equation& equation, const Fixed& fixed) const {
  for (int steps = 0; true; ++steps) {
    checkpoint();
    RuleTest test = test_at(equation, fixed);
    std::vector<double> gradient{test.total().residual};
    for (const Weighted& each : equation.terms)
      gradient.push_back(test.gradient(each.term) - ridges_.of(each.term) * each.weight);
    const std::vector<double> step = test.hessian().solve(gradient);
    if (steps == kMostNewtonSteps || dot(step, gradient) < kSettledGain) return test;
    // Lines that nearly cancel take long steps, so what counts is how far their sum moves a row.
    double longest = std::abs(step[0]);
    Equation lines;
    for (size_t j = 0; !is_linear() && j < equation.terms.size(); ++j) {
      const RuleTerm& term = equation.terms[j].term;
      if (term.line) {
        lines.terms.push_back({term, step[j + 1]});
      } else {
        longest = std::max(longest, std::abs(step[j + 1]));
      }
    }
    for (const double moved : line_sums(lines))
      longest = std::max(longest, std::abs(moved) / (is_real() ? 1 : 2 * kLongestStep));
    const double length = is_linear() ? 1 : std::min(1.0, kLongestStep / longest);
    equation.intercept += length * step[0];
    for (size_t j = 0; j < equation.terms.size(); ++j)
      equation.terms[j].weight += length * step[j + 1];
  }
}

RuleTest RuleRegression::fit(size_t equation, std::optional<size_t> without) {
  auto& terms = equations_[equation].terms;
  const Fixed fixed = fixed_for(equation);
  if (without) terms.erase(terms.begin() + static_cast<std::ptrdiff_t>(*without));
  while (true) {
    RuleTest test = newton(equations_[equation], fixed);
    for (size_t j = 0; j < terms.size(); ++j) {
      auto& [term, weight, chi_squared] = terms[j];
      std::vector<double> unit(terms.size() + 1);
      unit[j + 1] = 1;
      test.hessian().whiten(unit);
      const bool counts = test.hessian().kept(j + 1) &&
                          (term.line || !test.is_contrary(weight, test.sums(term.rows)));
      chi_squared = counts ? weight * weight / dot(unit, unit) : 0;
    }
    const auto gain = [](const Weighted& each) {
      return net_gain(each.chi_squared / kShareToStay, each.term.conditions());
    };
    const auto weakest = std::ranges::min_element(terms, {}, gain);
    if (weakest != terms.end() && gain(*weakest) <= 0) {
      terms.erase(weakest);
      continue;
    }
    if (classes_ > 2)
      std::ranges::transform(predictions(equations_[equation]), fixed.others, odds_.begin(),
                             std::plus());
    return test;
  }
}

RuleTest RuleRegression::add(size_t equation, RuleTerm term) {
  equations_[equation].terms.push_back({std::move(term)});
  return fit(equation);
}

// Fits the equations in turn until they settle, since each one's optimum depends on the others. A
// single equation is always at its optimum already.
void RuleRegression::fit_all() {
  for (int pass = 0; equations() > 1 && pass < kMostPasses; ++pass) {
    double moved = 0;
    for (size_t e = 0; e < equations(); ++e) {
      const double before = equations_[e].intercept;
      fit(e);
      moved = std::max(moved, std::abs(equations_[e].intercept - before));
    }
    if (moved < kSettledMove) return;
  }
}

void RuleRegression::trim(size_t most_terms, size_t most_conditions) {
  const auto is_too_long = [&] { return size() > most_terms || conditions() > most_conditions; };
  fit_all();
  if (!is_too_long()) return;
  while (is_too_long()) {
    std::tuple<double, size_t, size_t> weakest{INFINITY, 0, 0};
    for (size_t e = 0; e < equations(); ++e) {
      for (size_t j = 0; const Weighted& each : equations_[e].terms)
        weakest = std::min(weakest, {net_gain(each.chi_squared, each.term.conditions()), e, j++});
    }
    fit(std::get<1>(weakest), std::get<2>(weakest));
  }
  fit_all();
}

double RuleRegression::penalised_deviance() const {
  double deviance = 0;
  for (size_t e = 0; e < equations(); ++e) {
    const std::vector<double> predicted = predictions(equations_[e]);
    for (size_t i = 0; i < predicted.size(); ++i) {
      if (is_real()) {
        const double value = real_.values[i];
        deviance += weights_[i] * (is_linear() ? std::pow(value - predicted[i], 2)
                                               : tweedie_deviance(value, predicted[i], power_));
        continue;
      }
      if (e == 0)
        deviance += 2 * weights_[i] * std::log(classes_ > 2 ? odds_[i] : 1 + predicted[i]);
      if (labels_[i] == label(e)) deviance -= 2 * weights_[i] * std::log(predicted[i]);
    }
  }
  const double rows = sum_of(weights_);
  if (is_real()) deviance = rows * std::log(std::max(deviance / rows, kLeastVariance));
  return deviance + (kLiteralCost + kChangeCost) * static_cast<double>(conditions());
}

Scorecard RuleRegression::scorecard() const {
  Scorecard card{.base = std::vector<double>(classes_), .unit = kFineUnit * real_.deviation};
  const auto add_terms = [&](const Equation& equation, Code to, int sign) {
    for (const auto& [term, weight, chi_squared] : equation.terms) {
      const double points = sign * weight / kFineUnit;
      if (classes_ == 2 && points < 0.5) continue;
      if (!term.line) {
        card.rules.add(term.literals, to, static_cast<std::int32_t>(std::lround(points)));
        continue;
      }
      const Ramp& ramp = term.line->ramp;
      card.lines.push_back({ramp, to, points / term.line->scale});
      card.base[to] -= card.lines.back().points * (ramp.mean - ramp.low);
    }
  };
  if (classes_ == 2) add_terms(equations_[0], 0, -1);
  for (size_t e = 0; e < equations(); ++e) {
    add_terms(equations_[e], label(e), 1);
    card.base[label(e)] += equations_[e].intercept / kFineUnit + real_.mean / card.unit;
  }
  return card;
}

}  // namespace fsee
