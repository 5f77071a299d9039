#include "fsee/interactions/set_tests.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/data/ranks.hpp"
#include "fsee/interactions/constants.hpp"
#include "fsee/terms/constants.hpp"
#include "fsee/terms/moments.hpp"
#include "fsee/terms/related_test.hpp"
#include "fsee/terms/sandwich.hpp"
#include "fsee/terms/score_test.hpp"

namespace fsee {
namespace {

using namespace interactions;

bool is_complete(const Study& study, const Subset& set, Row row) {
  return std::ranges::none_of(
      set, [&](int f) { return study.table.column(f)[row] == study.missing[f]; });
}

// The best of the shapes' tests, with Bonferroni's correction for those that differ.
Significance best_shape(std::vector<Significance> tests) {
  const auto repeats = std::ranges::unique(tests, {}, &Significance::expected);
  tests.erase(repeats.begin(), repeats.end());
  std::erase_if(tests, [](const Significance& test) { return test.expected == 0; });
  if (tests.empty()) return {};
  Significance best = std::ranges::min(tests, {}, &Significance::log_p);
  best.log_p = std::min(0.0, best.log_p + std::log(static_cast<double>(tests.size())));
  return best;
}

// One set's basis functions, which are zero in the rows that lack one of its columns.
class MaskedSet {
 public:
  MaskedSet(const NullModel& model, const Subset& set, Panel& panel) : study_(model.study()) {
    lacking_ = filtered(set, [&](int f) {
      return study_.missing[f] >= 0 && study_.missing[f] < study_.table.arity(f);
    });
    const Sum terms = model.tested_terms(set);
    Sum parts;
    for (const Term& term : terms) parts = with(std::move(parts), term);
    std::erase_if(parts, [&](const Term& part) { return part.size() == set.size(); });
    plain_ = lacking_.empty() ? panel.add(parts) : panel.add_with_constant(parts);
    ends_.push_back(plain_.size());
    for (const Term& term : terms) {
      std::ranges::copy(panel.add({term}), std::back_inserter(plain_));
      ends_.push_back(plain_.size());
    }
    masked_.resize(lacking_.empty() ? 0 : plain_.size());
    tests_.resize(terms.size());
  }

  Basis basis() const {
    return lacking_.empty() ? plain_ : mapped(masked_, [](const Strip& strip) { return &strip; });
  }

  void mask(std::span<const Row> rows) {
    if (lacking_.empty()) return;
    Strip known;
    known.value.fill(1);
    for (const int feature : lacking_) {
      const auto codes = study_.table.column(feature);
      for (size_t i = 0; i < rows.size(); ++i)
        known.value[i] *= static_cast<float>(codes[rows[i]] != study_.missing[feature]);
    }
    for (size_t i = 0; i < plain_.size(); ++i)
      kernels().multiply(*plain_[i], known, rows.size(), masked_[i]);
  }

  // Adds one equation's statistics. Each shape's test includes the shapes before it.
  void add(const EquationFit& fit, bool logistic, Moments& moments) {
    const Cholesky information = residualise(fit, logistic, moments);
    for (size_t shape = 0; shape < tests_.size(); ++shape) {
      for (size_t i = ends_[0]; i < ends_[shape + 1]; ++i) {
        tests_[shape].statistic += moments.score[i] * moments.score[i];
        tests_[shape].expected += static_cast<double>(information.kept(i));
      }
    }
  }

  ScoreTest result(const Regression& fit) const {
    const auto tests = mapped(
        tests_, [&](const Significance& sums) { return fit.test(sums.statistic, sums.expected); });
    return {best_shape(tests), tests.empty() ? Significance{} : tests[0]};
  }

 private:
  const Study& study_;
  Subset lacking_;
  Basis plain_;
  std::vector<Strip> masked_;
  std::vector<size_t> ends_;  // in the basis: of the parts, then of each shape
  std::vector<Significance> tests_;
};

void score_batch(const NullModel& model, std::span<const Subset> sets,
                 std::span<ScoreTest> results) {
  const Regression& null = model.fit();
  Panel panel(model.variables());
  const Basis basis = panel.add_with_constant(null.sum());
  std::deque<MaskedSet> masked;
  for (const Subset& set : sets) masked.emplace_back(model, set, panel);
  for (const EquationFit& fit : null.fits()) {
    std::vector<Moments> moments;
    moments.reserve(sets.size());
    for (const MaskedSet& set : masked) moments.emplace_back(set.basis(), basis.size());
    accumulate(fit, panel, basis, moments, [&](std::span<const Row> rows) {
      for (MaskedSet& set : masked) set.mask(rows);
    });
    for (size_t i = 0; i < sets.size(); ++i)
      masked[i].add(fit, null.response().logistic, moments[i]);
  }
  for (size_t i = 0; i < sets.size(); ++i) results[i] = masked[i].result(null);
}

// The terms in which a covariate takes the place of a column of `term` that follows it.
Sum rivals_of(const NullModel& model, const Term& term) {
  const Variables& variables = model.variables();
  const Sum singles = mapped(term, [](ShapedFeature factor) { return Term{factor}; });
  Sum rivals;
  for (const int covariate : without(model.covariates(), sorted(model.study().given))) {
    const Variable& variable = variables[covariate];
    const ShapedFeature line{covariate, variable.resolve(Shape::kLine)};
    const Response response =
        Response::of_numbers(variable.first_function(line.shape), rows_up_to(variable.rows()));
    const auto tests = score_tests(Regression(variables, response), singles, 1);
    for (size_t i = 0; i < term.size(); ++i) {
      Term rival = term;
      rival[i] = line;
      if (tests[i].log_p < std::log(kFollowsCovariate) &&
          width(variables, parts_of(rival)) <= kWidestSet)
        rivals.push_back(sorted(rival));
    }
  }
  return rivals;
}

// A column that follows a covariate, as a SNP on X follows sex, would take the credit for that
// covariate's interaction with the others. So such a term joins `sum` if it adds to the set's own
// `term`, or fits better.
Sum with_rivals(const NullModel& model, Sum sum, const Term& term) {
  const Sum rivals = term.size() > 1 ? rivals_of(model, term) : Sum();
  if (rivals.empty()) return sum;
  Regression null = model.fit().refitted(sum);
  Regression full = null.refitted(with(sum, term));
  null.settle(), full.settle();
  const double own = score_tests(null, {term}, 1)[0].log_p;
  const auto alone = score_tests(null, rivals, 1);
  const auto after = score_tests(full, rivals, 1);
  const double bar = std::log(kRivalAdds / static_cast<double>(rivals.size()));
  for (size_t i = 0; i < rivals.size(); ++i) {
    if (alone[i].log_p < own || after[i].log_p < bar) sum = with(std::move(sum), rivals[i]);
  }
  return sum;
}

// Whether the sizes of a least-squares fit's errors depend on `term` or its parts.
bool has_unequal_errors(const Regression& fitted, const Term& term) {
  const EquationFit& fit = fitted.fits()[0];
  const auto& rows = fit.equation().rows;
  std::vector<double> sizes(rows.back() + 1);
  for (size_t i = 0; i < rows.size(); ++i)
    sizes[rows[i]] = std::abs(fit.residual(i / kStripRows).value[i % kStripRows]);
  const Response spread = Response::of_numbers(sizes, rows);
  const Regression constant(fitted.variables(), spread);
  const auto tests = score_tests(constant, parts_of(term), 1);
  return std::ranges::min(tests, {}, &Significance::log_p).log_p <
         std::log(kUnequalErrors / static_cast<double>(tests.size()));
}

// Adds to `sums` the weakest of each term's tests in one stratum, as a chi-squared statistic.
void add_tests(const Response& response, const Variables& variables, const Sum& lower,
               const Sum& terms, bool doubts, std::span<Significance> sums) {
  Regression null = Regression(variables, response).refitted(lower);
  null.settle();
  const double rows =
      sum_of(response.equations, [](const Equation& each) { return each.rows.size(); });
  if (null.exact() || null.rank() + 1 >= rows) return;
  const auto scores = score_tests(null, terms, 1);
  for (size_t i = 0; i < terms.size(); ++i) {
    double statistic = scores[i].statistic;
    if (scores[i].expected == 0) continue;
    if (response.logistic) {
      // Thin cells swell the mean of the likelihood ratio, and the tail of the score test.
      const double ratio = null.deviance() - null.refitted(with(null.sum(), terms[i])).deviance();
      statistic = std::clamp(ratio, 0.0, statistic) * (1 - null.rank() / rows);
    } else if (doubts && has_unequal_errors(null.refitted(with(null.sum(), terms[i])), terms[i])) {
      statistic = std::min(statistic, sandwich_test(null, terms[i]).statistic);
    }
    sums[i].statistic += statistic, sums[i].expected += scores[i].expected;
  }
}

// The share of a set's statistic that Bernstein's correction leaves. Normal scores stay skewed if
// most of the target is tied, and a few rows in a thin cell would then pass for evidence.
double share_after_skew(const NullModel& model, const Subset& set) {
  Scores scores = std::move(model.scores()[0]);
  Departures departures(model.study(), scores);
  const double corrected = departures.of(set)[0].statistic;
  scores.skew = 0;
  const double plain = departures.of(set)[0].statistic;
  return corrected < plain ? corrected / plain : 1;
}

// The weakest test of each term under the rows' relation, pooled over the strata.
void allow_for_relation(const NullModel& model, const Subset& set, const Sum& lower, Sum terms,
                        double bar, std::span<Significance> tests) {
  const Response response =
      model.response(sorted(concatenated(complete_cases(model.study(), set))), true);
  Sum null = lower;
  for (Term& term : model.study().given.empty() ? std::span<Term>() : terms) {
    term = sorted(concatenated(
        std::array{term, term_of(model.variables(), model.study().given, Shape::kLevels)}));
    if (width(model.variables(), parts_of(term)) > kWidestSet) return;
    for (const Term& part : parts_of(term)) {
      if (!within(set, features_of(part))) null = with(std::move(null), part);
    }
  }
  const Regression fit = Regression(model.variables(), response).refitted(null);
  RelatedTest related(response);
  for (size_t i = 0; i < terms.size(); ++i)
    tests[i].log_p = std::max(tests[i].log_p, related(fit, terms[i], bar).log_p);
}

// Each row's value of a column that has an order or two values, or nothing.
std::vector<double> values_of(const Study& study, int feature) {
  const Table& table = study.table;
  if (const auto values = table.values(feature)) return values->to_vector();
  const auto levels = table.levels(feature);
  const int known = study.missing[feature] < 0 ? table.arity(feature) : study.missing[feature];
  if (levels.empty() && known > 2) return {};
  return mapped(table.column(feature),
                [&](Code code) -> double { return code < levels.size() ? levels[code] : code; });
}

}  // namespace

std::vector<std::vector<Row>> complete_cases(const Study& study, const Subset& set) {
  const auto rows = filtered(rows_up_to(study.table.rows()),
                             [&](Row row) { return is_complete(study, set, row); });
  const std::vector<Code> alike(study.table.rows());
  const Partition strata = Partition({alike, 1}, rows).refined(study.table, study.given);
  return mapped(numbers_below<size_t>(strata.groups().size()), [&](size_t group) {
    return std::vector<Row>(strata.rows_of(group).begin(), strata.rows_of(group).end());
  });
}

std::vector<ScoreTest> score_sets(const NullModel& model, const std::vector<Subset>& sets) {
  constexpr size_t kAtOnce = terms::kBatchWidth / 4;
  std::vector<ScoreTest> results(sets.size());
  parallel_for(ceil_div(sets.size(), kAtOnce), model.threads(), [&](size_t batch, int) {
    const size_t first = batch * kAtOnce;
    const size_t count = std::min(kAtOnce, sets.size() - first);
    score_batch(model, std::span(sets).subspan(first, count),
                std::span(results).subspan(first, count));
  });
  return results;
}

std::optional<Significance> test_set(const NullModel& model, const Subset& set, double bar) {
  const Sum terms = model.tested_terms(set);
  if (terms.empty()) return std::nullopt;
  if (model.study().given.empty()) {
    const Significance score = score_sets(model, {set})[0][0];
    if (score.log_p > kNearTheBar * bar) return score;
  }
  const Sum lower = with_rivals(model, model.with_parts(model.fit().sum(), set), terms.back());
  const auto strata = complete_cases(model.study(), set);
  const double share = model.target().real ? share_after_skew(model, set) : 1;
  const auto tests_on = [&](bool normal) {
    std::vector<Significance> sums(terms.size());
    for (const auto& rows : strata)
      add_tests(model.response(rows, normal), model.variables(), lower, terms, normal, sums);
    return mapped(sums, [&](const Significance& sum) {
      return chi_squared(share * sum.statistic, sum.expected);
    });
  };
  std::vector<Significance> tests = tests_on(true);
  // Normal scores mend long tails, but can bend the fit of a target that has few values.
  if (model.target().real && best_shape(tests).log_p < bar) {
    std::ranges::transform(
        tests, tests_on(false), tests.begin(),
        [](Significance a, Significance b) { return a.log_p > b.log_p ? a : b; });
  }
  if (model.target().relation != nullptr && best_shape(tests).log_p < bar)
    allow_for_relation(model, set, lower, terms, bar, tests);
  return best_shape(tests);
}

std::optional<EffectSize> effect_of(NullModel& model, const Subset& set) {
  const auto rows = sorted(concatenated(complete_cases(model.study(), set)));
  if (model.fit().fits().size() > 1 || model.tested_terms(set).empty() || rows.empty())
    return std::nullopt;
  std::vector<double> product(model.study().table.rows());
  for (const Row row : rows) product[row] = 1;
  for (const int feature : set) {
    const auto values = values_of(model.study(), feature);
    if (values.empty()) return std::nullopt;
    const double mean = mean_of(gathered(values, rows));
    for (const Row row : rows) product[row] *= values[row] - mean;
  }
  const double spread = std::sqrt(variance_of(product));
  if (!std::isfinite(spread)) return std::nullopt;
  Sum sum = model.with_parts(model.fit().sum(), set);
  sum.push_back({{model.set_scratch(Variable(product)), Shape::kLine}});
  const Response response = model.response_under(sum, rows);
  Regression full = Regression(model.variables(), response).refitted(sum);
  full.settle();
  const EquationFit& fit = full.fits()[0];
  const size_t last = fit.hessian().size() - 1;
  if (!fit.hessian().kept(last) || !(spread > 0) || full.rank() >= response.rows())
    return std::nullopt;
  double unit = response.deviation / spread;
  double error = unit / fit.hessian().row(last)[0];
  if (response
          .logistic) {  // the logit is that of the commoner class, and the effect is on the later
    const auto codes = model.target().outcome.codes;
    const bool is_later = codes[rows[0]] == std::ranges::max(codes);
    unit *= is_later == (response.equations[0].y[0].value[0] > 0) ? 1 : -1;
  } else {
    error *= std::sqrt(full.deviance() / (response.rows() - full.rank()));
  }
  return EffectSize{fit.coefficients()[last] * unit, error};
}

Matrix basis_of(const NullModel& model, const Sum& terms, bool constant,
                const std::vector<std::vector<Row>>& strata) {
  Panel panel(model.variables());
  const Basis basis = constant ? panel.add_with_constant(terms) : panel.add(terms);
  Matrix functions(strata.size() * basis.size(), model.study().table.rows());
  for (size_t s = 0; s < strata.size(); ++s) {
    for (size_t first = 0; first < strata[s].size(); first += kStripRows) {
      const auto rows =
          std::span(strata[s]).subspan(first, std::min(kStripRows, strata[s].size() - first));
      panel.fill(rows);
      for (size_t j = 0; j < basis.size(); ++j) {
        for (size_t i = 0; i < rows.size(); ++i)
          functions[s * basis.size() + j][rows[i]] = basis[j]->value[i];
      }
    }
  }
  return functions;
}

}  // namespace fsee
