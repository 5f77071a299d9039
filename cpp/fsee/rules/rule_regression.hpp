// A ridge regression on rules: least squares for a real target, and multinomial logistic for
// classes. Each class has an equation with separate rules, but two classes share one equation.
#pragma once

#include "fsee/math/cholesky.hpp"
#include "fsee/rules/masked_sums.hpp"
#include "fsee/rules/scorecard.hpp"
#include "fsee/tsetlin/examples.hpp"

namespace fsee {

struct Conjunction {
  Literals literals;  // ascending
  RowSet rows;
};

// A rule's chi-squared, less the penalty for its length.
double net_gain(double chi_squared, const Literals& literals);

// The score test for adding a rule to one class's regression equation, at that equation's last fit.
class RuleTest {
 public:
  struct Sums {
    double residual, curvature;
    double excess;  // the sum of (target - mean) over a rule's rows; fixes its weight's sign
  };

  Sums sums(std::span<const Word> rows) const;
  // The score statistic, or 0 if the rule's weight would oppose its marginal effect or rest on too
  // few rows. `rough` adjusts only for the intercept. `exact` adjusts for the model's rules too, so
  // it is at least `rough`, except that it is 0 for a rule that those rules already span.
  double rough(const Sums& sums) const;
  double exact(std::span<const Word> rows) const;

 private:
  friend class RuleRegression;
  RuleTest(std::span<const double> residuals, std::span<const double> curvatures,
           std::span<const double> excesses, std::vector<const RowSet*> basis, double ridge);
  std::vector<double> products(std::span<const Word> rows, size_t first = 0) const;

  bool is_contrary(double weight, const Sums& sums) const;
  bool admits(const Sums& sums) const;

  MaskedSums residuals_, curvatures_, excesses_;
  std::vector<const RowSet*> basis_;  // the design's columns: the intercept, then each rule
  double ridge_;
  double least_curvature_ = 0;
  double chance_excess_ = 0;  // below this excess^2 / curvature, a weight may take either sign
  Sums total_;
  Cholesky hessian_;
};

class RuleRegression {
 public:
  RuleRegression(const Examples& examples, const WeightedRows& sample, const RowSet& all);

  size_t equations() const { return equations_.size(); }
  size_t size() const;
  // Drops the rule `without` and fits one equation given the others. Then drops rules that oppose
  // their marginal effect or add too little. The returned test is valid until the rules change.
  RuleTest fit(size_t equation, std::optional<size_t> without = {});
  void add(size_t equation, Conjunction rule);
  // Fits every equation, and drops the rules that bring least until at most `most` are left.
  void trim(size_t most);
  // The rules with weights rounded to `kFineUnit`s. With two classes, all weights are positive.
  Scorecard scorecard() const;

 private:
  struct Weighted {
    Conjunction rule;
    double weight = 0;
    double chi_squared = 0;  // the Wald statistic of `weight`
  };
  struct Line {
    double intercept = 0;
    std::vector<Weighted> rules;
  };

  Code label(size_t equation) const { return classes_ == 2 ? 1 : equation; }
  void fit_all();
  std::vector<double> targets(size_t equation) const;
  std::vector<double> predictions(const Line& line) const;
  RuleTest newton(Line& line, std::span<const double> targets,
                  std::span<const double> others) const;

  const RowSet& all_;
  std::vector<double> weights_;
  std::vector<Code> labels_;
  size_t classes_;  // 1 for a real target
  Standardised real_;
  std::vector<Line> equations_;
  std::vector<double> odds_;  // for each row, the sum over classes of exp(prediction)
};

}  // namespace fsee
