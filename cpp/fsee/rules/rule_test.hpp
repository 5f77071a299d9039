// The score test for adding a rule or a line to one equation of a regression on such terms.
#pragma once

#include <memory>
#include <optional>

#include "fsee/math/cholesky.hpp"
#include "fsee/rules/masked_sums.hpp"
#include "fsee/rules/scorecard.hpp"

namespace fsee {

// A ramp's value in each fitted row: centred, and over `scale` so as to vary like an even rule.
struct RampValues {
  Ramp ramp;
  double scale;
  std::vector<double> values;
};

// A conjunction of literals with the rows on which it holds, or else a line.
struct RuleTerm {
  Literals literals;  // ascending
  RowSet rows;
  std::shared_ptr<const RampValues> line;

  size_t conditions() const { return line ? 1 : literals.size(); }
};

// A term's chi-squared, less the penalty for its conditions.
double net_gain(double chi_squared, size_t conditions);

class RuleTest {
 public:
  struct Sums {
    double residual, curvature;
    double excess;  // the sum of (target - mean) over a rule's rows; fixes its weight's sign
  };
  // The prior precision of a rule's weight, and of a line's.
  struct Ridges {
    double rule, line;

    double of(const RuleTerm& term) const { return term.line ? line : rule; }
  };

  // `basis` has the design's columns: the intercept, then each term. They must outlive this.
  RuleTest(std::vector<double> residuals, std::vector<double> curvatures, MaskedSums excesses,
           std::vector<const RuleTerm*> basis, Ridges ridges);

  // A rule must leave this much curvature on both sides. Its weight may take either sign while its
  // excess^2 / curvature is below `chance_excess`.
  void demand(double least_curvature, double chance_excess);

  Sums sums(std::span<const Word> rows) const;
  const Sums& total() const { return total_; }
  std::span<const double> residuals() const { return residuals_; }
  std::span<const double> curvatures() const { return curvatures_; }
  size_t terms() const { return basis_.size(); }
  const Cholesky& hessian() const { return hessian_; }
  // The sum of the residuals times the term.
  double gradient(const RuleTerm& term) const;
  bool is_contrary(double weight, const Sums& sums) const;

  // The score statistic, or 0 if a rule's weight would oppose its marginal effect or rest on too
  // few rows. `rough` adjusts only for the intercept. `exact` adjusts for the model's terms too, so
  // it is at least `rough`, except that it is 0 for a term that those already span.
  double rough(const Sums& sums) const;
  double exact(const RuleTerm& term) const;

 private:
  // A line's values times the rows' curvatures.
  struct Curved {
    std::vector<double> values;
    std::optional<MaskedSums> sums;  // only if there are rules to multiply it by
  };

  Curved curved(const RampValues& line, bool meets_rules) const;
  std::vector<double> products(std::span<const Word> rows, size_t first) const;
  std::vector<double> products(const Curved& line, size_t first) const;
  bool admits(const Sums& sums) const;
  bool repeats(std::span<const Word> rows) const;

  std::vector<double> residuals_, curvatures_;
  MaskedSums residual_sums_, curvature_sums_, excess_sums_;
  std::vector<const RuleTerm*> basis_;
  std::vector<Curved> curved_;  // for each line of `basis_`
  Ridges ridges_;
  double least_curvature_ = 0, chance_excess_ = 0;
  Sums total_;
  Cholesky hessian_;
};

// The count that an intercept's prior adds, for a class with no rows.
inline constexpr double kPseudoRows = 0.01;

}  // namespace fsee
