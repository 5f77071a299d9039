#include "fsee/search/admission.hpp"

#include <set>

#include "fsee/base/indexing.hpp"
#include "fsee/search/constants.hpp"
#include "fsee/terms/sandwich.hpp"
#include "fsee/terms/score_test.hpp"

namespace fsee {
namespace {

using namespace search;

// The index of the term whose log p is furthest below its threshold. Columns tie if they differ by
// a sum of kept columns; the stronger marginal test then wins, not rounding or column order.
size_t lowest(const Regression& model, const Sum& terms, std::span<const double> margins) {
  const double least = std::ranges::min(margins);
  const auto places = filtered(numbers_below<size_t>(terms.size()),
                               [&](size_t i) { return margins[i] <= least * (1 - kTiedLogP); });
  const Sum tied = gathered(terms, places);
  if (features_of(tied) == features_of(tied[0])) return places[0];
  const auto alone = score_tests(Regression(model.variables(), model.response()), tied, 1);
  const double best = std::ranges::min(alone, {}, &Significance::log_p).log_p;
  size_t first = 0;
  while (alone[first].log_p > best * (1 - kTiedLogP)) ++first;
  return places[first];
}

}  // namespace

double Bars::of(const Subset& kept, const Subset& term) const {
  const size_t size = term.size();
  const auto old =
      static_cast<size_t>(std::ranges::count_if(term, [&](int f) { return contains(kept, f); }));
  if (old == size) return std::log(kRefiningAlpha / choose(kept.size(), size));
  const double level = alpha * static_cast<double>(kept.size() - std::min(fixed, kept.size()) + 1);
  const double share =
      std::ldexp(size > 1 ? 4.0 * static_cast<double>(size) : 1, static_cast<int>(size));
  const double sets = choose(candidates - kept.size(), size - old) * choose(kept.size(), old);
  return std::log(std::min({level / share / sets, alpha, kWeakestP}));
}

// A term's log p threshold. An interaction must also beat its BIC penalty: real tables have many
// that are too weak to let a proxy column in, and each one kept slows every later test.
double Admission::bar_of(const Subset& kept, const Term& term, double freedom, double rows) const {
  const double bar = bars_.of(kept, features_of(term));
  const double products = std::min(freedom, static_cast<double>(width(variables_, term)));
  if (term.size() == 1 || products < 2) return bar;
  return std::min(bar, log_chi_squared_tail(products * std::log(rows), freedom));
}

// Drops interactions whose cheap screening log p misses half the threshold, to save full tests.
void Admission::screen(const Regression& model, Sum& terms) const {
  const Subset kept = features_of(model.sum());
  const auto rest =
      std::ranges::stable_partition(terms, [](const Term& t) { return t.size() == 1; });
  const Sum interactions(rest.begin(), rest.end());
  terms.erase(rest.begin(), rest.end());
  const auto tests = screening_tests(model, interactions, threads_);
  for (size_t i = 0; i < tests.size(); ++i) {
    if (tests[i].log_p <
        bar_of(kept, interactions[i], tests[i].expected, model.response().rows()) / 2)
      terms.push_back(interactions[i]);
  }
}

std::optional<Significance> Admission::related_test(const Regression& model, const Term& term,
                                                    double bar) {
  if (model.response().relation == nullptr) return std::nullopt;
  return (related_ ? *related_ : related_.emplace(model.response()))(model, term, bar);
}

std::optional<Admitted> Admission::likeliest(Regression& model, const Sum& terms) {
  model.settle();
  const auto scores = score_tests(model, terms, threads_);
  const auto evidence = [&](size_t i) { return -scores[i].log_p; };
  std::optional<Admitted> best;
  for (const size_t i :
       highest_by(filtered(numbers_below<size_t>(terms.size()), evidence), evidence)) {
    const double bar = best ? best->link.log_p : 0;
    if (scores[i].log_p >= bar) break;
    const auto related = related_test(model, terms[i], bar);
    const bool is_weaker = related && related->log_p > scores[i].log_p;
    const Link link = Link::of(features_of(terms[i]), is_weaker ? *related : scores[i],
                               is_weaker ? Test::kSandwich : Test::kSumOfTerms);
    if (!best || link.log_p < bar) best = Admitted{terms[i], std::nullopt, link};
  }
  return best;
}

std::optional<Admitted> Admission::best(Regression& model, Sum& terms) {
  std::set<Term> distinct;
  std::erase_if(terms, [&](const Term& term) {
    return !distinct.insert(term).second || new_parts(model.sum(), term).empty();
  });
  if (terms.empty() || model.exact()) return std::nullopt;
  model.settle();
  screen(model, terms);
  const Subset kept = features_of(model.sum());
  const auto tests = score_tests(model, terms, threads_);
  std::vector<double> margins;
  std::vector<double> bars;
  for (size_t i = 0; i < terms.size(); ++i) {
    bars.push_back(bar_of(kept, terms[i], tests[i].expected, model.response().rows()));
    const auto known = shortfalls_.find(terms[i]);
    margins.push_back(tests[i].log_p * (known == shortfalls_.end() ? 1 : known->second) - bars[i]);
  }

  std::optional<Admitted> admitted;
  std::set<size_t> tried;
  const auto passes = [](double margin) { return margin < 0; };
  for (int failures = 0;
       !admitted && failures < kMostConfirmations && std::ranges::any_of(margins, passes);) {
    const size_t place = lowest(model, terms, margins);
    tried.insert(place);
    margins[place] = 0;
    // Related rows make any number of terms pass the score test, so their failures do not count.
    const auto related = related_test(model, terms[place], bars[place]);
    if (related && related->log_p >= bars[place]) continue;
    admitted = confirm(model, terms[place], tests[place], bars[place]);
    if (admitted && related) admitted->link = Link::of({0}, *related, Test::kSandwich);
    ++failures;
  }
  Sum left;
  for (size_t i = 0; i < terms.size(); ++i) {
    const bool promising = within(features_of(terms[i]), kept)
                               ? passes(margins[i])
                               : tests[i].log_p < std::log(kWeakestP);
    if (promising && !tried.contains(i)) left.push_back(std::move(terms[i]));
  }
  terms = std::move(left);
  return admitted;
}

std::optional<Admitted> Admission::confirm(const Regression& model, const Term& term,
                                           const Significance& score, double bar) {
  const Response& response = model.response();
  if (!response.logistic) {
    const Significance sandwich = sandwich_test(model, term);
    if (sandwich.log_p >= bar) {
      shortfalls_[term] = std::min(1.0, kRetryRoom * sandwich.log_p / score.log_p);
      return std::nullopt;
    }
  }
  if (!beats_shadow(model, term, bar)) return std::nullopt;
  Admitted admitted{term, std::nullopt, Link::of({0}, score, Test::kSumOfTerms)};
  if (response.logistic) {  // least squares needs no refit: score test = likelihood ratio test
    admitted.model = model.refitted(with(model.sum(), term));
    const Significance ratio =
        model.test(model.deviance() - admitted.model->deviance(), score.expected);
    if (ratio.log_p >= bar) return std::nullopt;
    admitted.link = Link::of({0}, ratio, Test::kSumOfTerms);
  }
  return admitted;
}

// Whether `term` stays significant after the same term on its new column's shadow: the column's
// prediction from the kept columns. If not, it only supplies a nonlinearity of the kept columns.
bool Admission::beats_shadow(const Regression& model, const Term& term, double bar) {
  const Subset kept = features_of(model.sum());
  const Subset fresh = without(features_of(term), kept);
  if (fresh.size() != 1 || kept.empty()) return true;
  const Variable& column = variables_[fresh[0]];
  const Shape shape = std::ranges::find(term, fresh[0], &ShapedFeature::feature)->shape;
  if (!column.ordered() && column.width(shape) != 1) return true;

  const Shape scale = shape <= Shape::kParabola ? Shape::kLine : Shape::kRank;
  const Response response = Response::of_numbers(column.first_function(column.resolve(scale)),
                                                 rows_up_to(column.rows(), kCorrelationRows));
  Sum lines;
  for (const int feature : kept) lines.push_back(term_of(variables_, {feature}, scale));
  const Regression guess = Regression(variables_, response).refitted(lines);
  if (guess.deviance() > (1 - kPredictedShare) * response.rows()) return true;

  const int forecast =
      variables_.set_scratch(Variable(guess.predict(rows_up_to(column.rows()))[0]));
  Term shadow = term;
  std::erase_if(shadow, [&](ShapedFeature factor) { return factor.feature == fresh[0]; });
  const bool narrow = shape == Shape::kLevels && column.width(shape) < 4;
  shadow.push_back({forecast, narrow ? Shape::kRank : variables_[forecast].resolve(shape)});
  return score_test_after(model, shadow, term).log_p < bar;
}

}  // namespace fsee
