// The significance tests that a term must pass to enter an additive regression model (a sum).
#pragma once

#include <map>
#include <optional>

#include "fsee/count/link.hpp"
#include "fsee/terms/related_test.hpp"

namespace fsee {

// Log p thresholds. With k of p columns kept, a term of m columns, j new, needs a p-value below
//
//   alpha (k + 1) / (2^m C(p - k, j) C(k, m - j)),   and 4 m times less if m > 1,
//
// but never more than alpha. The factor k + 1 is Benjamini and Hochberg's, so alpha acts as a false
// discovery rate. Columns fixed beforehand are not discoveries, and do not count in that factor.
struct Bars {
  double alpha;
  size_t candidates, fixed;

  double of(const Subset& kept, const Subset& term) const;
};

struct Admitted {
  Term term;
  std::optional<Regression> model;  // refitted with the term, if a test needed the refit
  Link link;                        // `feature` is left for the caller to set

  void add_to(Regression& to) {
    to = model ? std::move(*model) : to.refitted(with(to.sum(), term));
  }
};

class Admission {
 public:
  Admission(Variables& variables, Bars bars, int threads)
      : variables_(variables), bars_(bars), threads_(threads) {}

  const Bars& bars() const { return bars_; }

  // The term whose score test beats its threshold by most, among those that also pass the
  // likelihood ratio, sandwich and related tests, and whose new column is no proxy for kept ones.
  // Leaves in `terms` the candidates worth retrying once the returned term is added.
  std::optional<Admitted> best(Regression& model, Sum& terms);
  // The term with the least p, however large. Nothing if none adds a coefficient.
  std::optional<Admitted> likeliest(Regression& model, const Sum& terms);

 private:
  // Nothing if the rows are independent.
  std::optional<Significance> related_test(const Regression& model, const Term& term, double bar);
  void screen(const Regression& model, Sum& terms) const;
  std::optional<Admitted> confirm(const Regression& model, const Term& term,
                                  const Significance& score, double bar);
  double bar_of(const Subset& kept, const Term& term, double freedom, double rows) const;
  bool beats_shadow(const Regression& model, const Term& term, double bar);

  Variables& variables_;
  Bars bars_;
  int threads_;
  std::optional<RelatedTest> related_;
  // For each term that failed the sandwich test, the factor that discounts its next score log p.
  std::map<Term, double> shortfalls_;
};

}  // namespace fsee
