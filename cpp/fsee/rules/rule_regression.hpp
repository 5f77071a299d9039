// A ridge regression on rules and lines: least squares or a log link for a real target, and
// multinomial logistic for classes. Each class has an equation, but two classes share one.
#pragma once

#include "fsee/rules/rule_test.hpp"
#include "fsee/tsetlin/examples.hpp"

namespace fsee {

class RuleRegression {
 public:
  // `intercept` holds on every row of `sample`, and must outlive this. `shrinkage` adds to the
  // ridge.
  RuleRegression(const Examples& examples, const WeightedRows& sample, const RuleTerm& intercept,
                 double shrinkage);

  size_t equations() const { return equations_.size(); }
  size_t size() const;
  size_t conditions() const;
  // Drops the term `without` and fits one equation given the others. Then drops rules that oppose
  // their marginal effect, and terms that add too little. The test is valid until the terms change.
  RuleTest fit(size_t equation, std::optional<size_t> without = {});
  RuleTest add(size_t equation, RuleTerm term);
  // Fits every equation, and drops the terms that bring least until within both limits.
  void trim(size_t most_terms, size_t most_conditions);
  // Minus twice the log-likelihood, up to a constant, plus the cost of the conditions.
  double penalised_deviance() const;
  // The terms with weights in `kFineUnit`s. With two classes, all weights are positive.
  Scorecard scorecard() const;

 private:
  struct Weighted {
    RuleTerm term;
    double weight = 0;
    double chi_squared = 0;  // the Wald statistic of `weight`
  };
  struct Equation {
    double intercept = 0;
    std::vector<Weighted> terms;
  };
  // What a fit of one equation holds fixed, by row.
  struct Fixed {
    std::vector<double> targets;
    std::vector<double> others;  // the sum of exp(logit) over the other classes
    MaskedSums excesses;
    double variance;  // of the targets
  };

  bool is_real() const { return !real_.values.empty(); }
  bool is_linear() const { return is_real() && power_ == 0; }
  Code label(size_t equation) const { return classes_ == 2 ? 1 : equation; }
  void fit_all();
  Fixed fixed_for(size_t equation) const;
  std::vector<double> line_sums(const Equation& equation) const;
  std::vector<double> predictions(const Equation& equation) const;
  RuleTest test_at(const Equation& equation, const Fixed& fixed) const;
  RuleTest newton(Equation& equation, const Fixed& fixed) const;

  const RuleTerm* intercept_;
  std::vector<double> weights_;
  std::vector<Code> labels_;
  size_t classes_;  // 1 for a real target
  double power_;
  Standardised real_;  // on the log scale, the values over their mean, and the log of that mean
  RuleTest::Ridges ridges_;
  std::vector<Equation> equations_;
  std::vector<double> odds_;  // for each row, the sum over classes of exp(prediction)
};

}  // namespace fsee
