#include "fsee/rules/rule_regression.hpp"

#include <cmath>
#include <ranges>
#include <tuple>

#include "fsee/base/parallel.hpp"
#include "fsee/rules/constants.hpp"

namespace fsee {
namespace {

using namespace rules;

constexpr int kMostNewtonSteps = 30, kMostPasses = 10;
constexpr double kSettledMove = 0.05;  // an intercept change, in log-odds, that counts as converged
constexpr double kLongestStep = 2;     // the cap on a Newton step, in log-odds
constexpr double kSettledGain = 0.02;  // Newton stops when a step gains less chi-squared
constexpr double kLeanErrors = 2;      // a marginal z-score this large fixes a rule's sign
constexpr double kLeastNewShare = 1e-3;  // a rule is collinear below this 1 - R^2 on the model
constexpr double kFewestRows = 0.01;     // a pseudo-count, for a class with no rows

}  // namespace

double net_gain(double chi_squared, const Literals& literals) {
  const auto length = static_cast<double>(literals.size());
  return chi_squared / (1 + kLiteralShare * (length - 1)) - kLiteralCost * length;
}

RuleTest::RuleTest(std::span<const double> residuals, std::span<const double> curvatures,
                   std::span<const double> excesses, std::vector<const RowSet*> basis, double ridge)
    : residuals_(residuals),
      curvatures_(curvatures),
      excesses_(excesses),
      basis_(std::move(basis)),
      ridge_(ridge),
      total_(sums(*basis_[0])) {
  Matrix hessian(basis_.size(), basis_.size());
  for (size_t i = 0; i < basis_.size(); ++i) {
    std::ranges::copy(products(*basis_[i], i), hessian[i].begin());
    hessian[i][i] += i == 0 ? kFewestRows : ridge;
  }
  hessian_ = Cholesky(std::move(hessian), std::vector<double>(basis_.size()));
}

std::vector<double> RuleTest::products(std::span<const Word> rows, size_t first) const {
  std::vector<double> products(basis_.size());
  RowSet both(rows.size());
  for (size_t j = first; j < basis_.size(); ++j) {
    std::ranges::transform(rows, *basis_[j], both.begin(), std::bit_and());
    products[j] = curvatures_(both);
  }
  return products;
}

RuleTest::Sums RuleTest::sums(std::span<const Word> rows) const {
  return {residuals_(rows), curvatures_(rows), excesses_(rows)};
}

bool RuleTest::is_contrary(double weight, const Sums& sums) const {
  return weight * sums.excess <= 0 && sums.excess * sums.excess >= chance_excess_ * sums.curvature;
}

bool RuleTest::admits(const Sums& sums) const {
  const double rarer_side = std::min(sums.curvature, total_.curvature - sums.curvature);
  return !is_contrary(sums.residual, sums) && rarer_side >= least_curvature_;
}

double RuleTest::rough(const Sums& sums) const {
  if (!admits(sums)) return 0;
  const double within = sums.curvature / (total_.curvature + kFewestRows);
  return sums.residual * sums.residual / (sums.curvature * (1 - within) + ridge_);
}

double RuleTest::exact(std::span<const Word> rows) const {
  const Sums covered = sums(rows);
  if (!admits(covered)) return 0;
  // A copy or the complement of a rule in the model would only share that rule's weight.
  const auto repeats = [&](const RowSet* other) {
    const auto is_opposite = [&](size_t w) { return (rows[w] ^ (*other)[w]) == (*basis_[0])[w]; };
    return std::ranges::equal(rows, *other) ||
           std::ranges::all_of(std::views::iota(size_t{0}, rows.size()), is_opposite);
  };
  if (std::ranges::any_of(basis_, repeats)) return 0;
  std::vector<double> shared = products(rows);
  hessian_.whiten(shared);
  const double unexplained = std::max(covered.curvature - dot(shared, shared), 0.0);
  if (unexplained < kLeastNewShare * covered.curvature) return 0;
  return covered.residual * covered.residual / (unexplained + ridge_);
}

RuleRegression::RuleRegression(const Examples& examples, const WeightedRows& sample,
                               const RowSet& all)
    : all_(all),
      weights_(sample.weights),
      classes_(examples.values.empty() ? examples.outcome.classes : 1),
      real_(standardised(examples, sample)),
      equations_(classes_ == 2 ? 1 : classes_) {
  std::vector<double> counts(examples.outcome.classes, kFewestRows);
  for (size_t i = 0; i < sample.rows.size(); ++i) {
    labels_.push_back(examples.outcome.codes[sample.rows[i]]);
    counts[labels_.back()] += weights_[i];
  }
  if (!real_.values.empty()) return;
  for (size_t e = 0; e < equations(); ++e)
    equations_[e].intercept = std::log(counts[label(e)] / counts[0]);
  odds_.assign(labels_.size(), sum_of(counts) / counts[0]);
}

size_t RuleRegression::size() const {
  return sum_of<size_t>(equations_, [](const Line& line) { return line.rules.size(); });
}

std::vector<double> RuleRegression::targets(size_t equation) const {
  if (!real_.values.empty()) return real_.values;
  return mapped(labels_, [&](Code each) { return each == label(equation) ? 1.0 : 0.0; });
}

// Each row's prediction from `line`; for a class, the exponential of its linear predictor.
std::vector<double> RuleRegression::predictions(const Line& line) const {
  const bool logistic = real_.values.empty();
  std::vector<double> all(labels_.size(), logistic ? std::exp(line.intercept) : line.intercept);
  for (const Weighted& each : line.rules) {
    const double times = logistic ? std::exp(each.weight) : 1;
    const double plus = logistic ? 0 : each.weight;
    for_each_row(each.rule.rows, [&](size_t i) { all[i] = all[i] * times + plus; });
  }
  return all;
}

// Fits `line` by Newton's method. `others` is each row's sum of exp(logit) over the other classes.
RuleTest RuleRegression::newton(Line& line, std::span<const double> targets,
                                std::span<const double> others) const {
  const bool logistic = real_.values.empty();
  const double ridge = logistic ? kLogitRidge : kValueRidge;
  const double mean = weighted_mean(targets, weights_);
  std::vector<const RowSet*> basis{&all_};
  for (const Weighted& each : line.rules) basis.push_back(&each.rule.rows);
  std::vector<double> residuals(targets.size());
  std::vector<double> curvatures(targets.size());
  std::vector<double> excesses(targets.size());
  for (size_t i = 0; i < targets.size(); ++i) excesses[i] = weights_[i] * (targets[i] - mean);
  for (int steps = 0; true; ++steps) {
    checkpoint();
    const std::vector<double> predicted = predictions(line);
    double precision = 1;
    if (!logistic) {
      for (size_t i = 0; i < predicted.size(); ++i)
        residuals[i] = std::pow(targets[i] - predicted[i], 2);
      precision = 1 / std::max(weighted_mean(residuals, weights_), kLeastVariance);
    }
    for (size_t i = 0; i < predicted.size(); ++i) {
      const double fitted = logistic ? predicted[i] / (predicted[i] + others[i]) : predicted[i];
      residuals[i] = weights_[i] * precision * (targets[i] - fitted);
      curvatures[i] = weights_[i] * (logistic ? fitted * (1 - fitted) : precision);
    }
    RuleTest test(residuals, curvatures, excesses, basis, ridge);
    if (!logistic) {
      const double rows = (kFewestCovered - 0.5) * precision;
      test.least_curvature_ = std::min(rows, kEnoughCovered * test.total_.curvature);
      // A far stronger effect can flip a true rule's marginal sign, so a weak sign is not enforced.
      test.chance_excess_ = kLeanErrors * kLeanErrors / precision;
    }
    std::vector<double> gradient{test.total_.residual};
    for (const Weighted& each : line.rules)
      gradient.push_back(test.residuals_(each.rule.rows) - ridge * each.weight);
    const std::vector<double> step = test.hessian_.solve(gradient);
    if (steps == kMostNewtonSteps || dot(step, gradient) < kSettledGain) return test;
    const double longest =
        std::abs(std::ranges::max(step, {}, [](double s) { return std::abs(s); }));
    const double length = logistic ? std::min(1.0, kLongestStep / longest) : 1;
    line.intercept += length * step[0];
    for (size_t j = 0; j < line.rules.size(); ++j) line.rules[j].weight += length * step[j + 1];
  }
}

RuleTest RuleRegression::fit(size_t equation, std::optional<size_t> without) {
  Line& line = equations_[equation];
  const std::vector<double> y = targets(equation);
  std::vector<double> others(odds_.size(), 1);
  if (classes_ > 2) {
    constexpr double kRounding = 1e-12;  // what a subtraction leaves below this share is noise
    const std::vector<double> predicted = predictions(line);
    for (size_t i = 0; i < predicted.size(); ++i)
      others[i] = std::max(odds_[i] - predicted[i], kRounding * odds_[i]);
  }
  if (without) line.rules.erase(line.rules.begin() + static_cast<std::ptrdiff_t>(*without));
  while (true) {
    RuleTest test = newton(line, y, others);
    for (size_t j = 0; j < line.rules.size(); ++j) {
      Weighted& each = line.rules[j];
      std::vector<double> unit(line.rules.size() + 1);
      unit[j + 1] = 1;
      test.hessian_.whiten(unit);
      const bool contrary = test.is_contrary(each.weight, test.sums(each.rule.rows));
      each.chi_squared = contrary ? 0 : each.weight * each.weight / dot(unit, unit);
    }
    const auto gain = [](const Weighted& each) {
      return net_gain(each.chi_squared / kShareToStay, each.rule.literals);
    };
    const auto weakest = std::ranges::min_element(line.rules, {}, gain);
    if (weakest != line.rules.end() && gain(*weakest) <= 0) {
      line.rules.erase(weakest);
      continue;
    }
    if (classes_ > 2) std::ranges::transform(predictions(line), others, odds_.begin(), std::plus());
    return test;
  }
}

void RuleRegression::add(size_t equation, Conjunction rule) {
  equations_[equation].rules.push_back({std::move(rule)});
  fit(equation);
}

// Fits the equations in turn until they settle, since each one's optimum depends on the others.
void RuleRegression::fit_all() {
  for (int pass = 0; pass < kMostPasses; ++pass) {
    double moved = 0;
    for (size_t e = 0; e < equations(); ++e) {
      const double before = equations_[e].intercept;
      fit(e);
      moved = std::max(moved, std::abs(equations_[e].intercept - before));
    }
    if (equations() == 1 || moved < kSettledMove) return;
  }
}

void RuleRegression::trim(size_t most) {
  fit_all();
  if (size() <= most) return;
  while (size() > most) {
    std::tuple<double, size_t, size_t> weakest{INFINITY, 0, 0};
    for (size_t e = 0; e < equations(); ++e) {
      for (size_t j = 0; const Weighted& each : equations_[e].rules)
        weakest = std::min(weakest, {net_gain(each.chi_squared, each.rule.literals), e, j++});
    }
    fit(std::get<1>(weakest), std::get<2>(weakest));
  }
  fit_all();
}

Scorecard RuleRegression::scorecard() const {
  Scorecard card{.base = std::vector<double>(classes_), .unit = kFineUnit * real_.deviation};
  const auto add_rules = [&](const Line& line, Code to, int sign) {
    for (const Weighted& each : line.rules) {
      const auto points = static_cast<std::int32_t>(std::lround(sign * each.weight / kFineUnit));
      if (classes_ != 2 || points > 0) card.rules.add(each.rule.literals, to, points);
    }
  };
  if (classes_ == 2) add_rules(equations_[0], 0, -1);
  for (size_t e = 0; e < equations(); ++e) {
    add_rules(equations_[e], label(e), 1);
    card.base[label(e)] = equations_[e].intercept / kFineUnit + real_.mean / card.unit;
  }
  return card;
}

}  // namespace fsee
