#include "fsee/search/stepwise.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/search/admission.hpp"
#include "fsee/search/constants.hpp"
#include "fsee/terms/correlation.hpp"

namespace fsee {
namespace {

using namespace search;
using enum Shape;
using Shapes = std::initializer_list<Shape>;

// The shapes tried for a new column, a pair of kept columns, a proposed set, and a refinement.
constexpr Shapes kFirstShapes{kLine, kRank, kCurve4};
constexpr Shapes kPairShapes{kLine, kRank, kCurve2};
constexpr Shapes kProposalShapes{kLine, kRank, kStep, kCurve2};
constexpr Shapes kAllShapes{kLine, kRank, kStep, kParabola, kCurve2, kCurve4, kCurve8, kCurve16};

class Stepwise {
 public:
  Stepwise(Variables& variables, const Response& response, const StepwiseSearch& search)
      : variables_(variables),
        search_(search),
        fixed_(search.fixed),
        rows_(response.equations[0].rows.size()),
        admission_(variables,
                   {search.alpha, joined(search.candidates, fixed_).size(), fixed_.size()},
                   search.threads),
        found_{Regression(variables, response).refitted(search.start)} {}

  FoundSum run() {
    if (search_.refine_start) refine(model(), refinements(fixed_));
    for (Subset pruned = fixed_; true;) {
      grow();
      if (search_.grow_only) break;
      if (kept() != pruned) {
        const Sum before = model().sum();
        if (pruned == fixed_) refine(model(), refinements(kept()));  // retry on smaller residuals
        prune();
        pruned = kept();
        if (model().sum() != before) continue;
      }
      const Sum before = model().sum();
      if (sweep()) continue;
      if (model().sum() != before) prune();
      break;
    }
    if (search_.backwards && !is_related() && eliminate_backwards()) prune();
    if (!search_.grow_only && !is_related()) retest();
    const Subset all = kept();
    std::erase_if(found_.links, [&](const auto& link) { return !contains(all, link.first); });
    std::erase_if(found_.interactions, [&](const Subset& set) { return !within(set, all); });
    return std::move(found_);
  }

 private:
  Regression& model() { return found_.model; }
  Subset kept() const { return features_of(found_.model.sum()); }
  bool is_related() const { return found_.model.response().relation != nullptr; }
  bool out_of_time() const { return stopped(search_.watch); }

  // Appends to `terms` a candidate on `features` in each shape that the rows can support.
  void offer(const Subset& features, Shapes shapes, size_t widest, Sum& terms) const {
    for (const Shape shape : shapes) {
      Term term = term_of(variables_, features, shape);
      const size_t size = width(variables_, parts_of(term));
      const bool basic = features.size() == 1 && (shape <= kRank || term[0].shape == kLevels ||
                                                  (shape <= kCurve4 && 4 * size <= rows_));
      if (basic || size <= std::min(widest, rows_ / kRowsACoefficient))
        terms.push_back(std::move(term));
    }
  }

  // Candidate terms: new shapes for `features` and their interactions, and pairs with kept columns.
  Sum refinements(const Subset& features) const {
    Sum terms;
    const Subset all = kept();
    for (const int feature : features) {
      offer({feature}, kAllShapes, kWidestPair, terms);
      for (const int other : all) {
        if (other < feature || !contains(features, other))
          offer({feature, other}, kPairShapes, kWidestPair, terms);
      }
    }
    for (const Term& term : found_.model.sum()) {
      const Subset columns = features_of(term);
      if (columns.size() > 1 && !common(columns, features).empty())
        offer(columns, kAllShapes, kWidestPair, terms);
    }
    return terms;
  }

  bool has_room(const Regression& model) const {
    const auto first_width = [&](int f) {
      return width(variables_, term_of(variables_, {f}, kLine));
    };
    const auto first_terms = sum_of<size_t>(features_of(model.sum()), first_width);
    return width(variables_, model.sum()) < first_terms + kMostRefinements;
  }

  void refine(Regression& model, Sum terms) {
    while (has_room(model) && !out_of_time()) {
      auto admitted = admission_.best(model, terms);
      if (!admitted) return;
      admitted->add_to(model);
      offer(features_of(admitted->term), kAllShapes, kWidestPair, terms);
    }
  }

  // Limits how often a pruned term may be readmitted, so that the search ends.
  bool worn_out(const Term& term) const {
    const auto known = admissions_.find(features_of(term));
    return known != admissions_.end() && known->second >= (term.size() == 1 ? 2 : 1);
  }

  // Admits the best of `terms` that brings a new column, and refines that column's terms.
  bool admit(Sum& terms) {
    const Subset before = kept();
    std::erase_if(terms, [&](const Term& term) {
      return within(features_of(term), before) || worn_out(term);
    });
    if (before.size() >= search_.most_features) return false;
    if (2 * width(variables_, model().sum()) > rows_) return false;  // too few residual df
    auto admitted = admission_.best(model(), terms);
    if (!admitted) return false;
    const Subset features = features_of(admitted->term);
    ++admissions_[features];
    for (const int feature : without(features, before)) {
      (found_.links[feature] = admitted->link).feature = feature;
    }
    if (features.size() > 1 && std::ranges::count(found_.interactions, features) == 0)
      found_.interactions.push_back(features);
    admitted->add_to(model());
    refine(model(), refinements(without(features, before)));
    return true;
  }

  // Forward selection. Columns that show no effect are retested only after the others are admitted.
  void grow() {
    for (bool grown = true; grown && (!out_of_time() || found_.links.empty());) {
      Sum terms;
      for (const int feature : without(search_.candidates, kept()))
        offer({feature}, kFirstShapes, 0, terms);
      grown = false;
      while (admit(terms) && !out_of_time()) grown = true;
    }
  }

  bool admit_with_partners() {
    Sum terms;
    for (const int partner : search_.partners) {
      for (const int feature : without(search_.candidates, kept()))
        offer({feature, partner}, {kLine, kCurve2}, kWidestPair, terms);
    }
    return admit(terms);
  }

  bool sweep() {
    if (model().exact()) return false;
    if (admit_with_partners()) return true;
    if (search_.proposer == nullptr) return false;
    return search_.proposer->propose(model(), [&](const std::vector<Subset>& sets) {
      Sum terms;
      Sum among_kept;
      for (const Subset& set : sets) {
        const size_t widest = std::max(kWidestProposal, size_t{1} << set.size());
        Sum& into = within(set, kept()) ? among_kept : terms;
        offer(set, kProposalShapes, widest, into);
        offer(set, {kLine}, kWidestTable, into);
      }
      refine(model(), among_kept);
      return admit(terms);
    });
  }

  // Many equal causes hide each other from a forward step, but not when all are fitted at once.
  // Takes what backward elimination leaves if that has more columns, and returns whether it has.
  bool eliminate_backwards() {
    const Subset all = joined(search_.candidates, kept());
    if (all.size() > kMostEliminated || rows_ >= kRowsACoefficient * all.size() || model().exact())
      return false;
    Sum sum = model().sum();
    for (const int feature : without(all, kept()))
      sum.push_back(term_of(variables_, {feature}, kLine));
    if (width(variables_, sum) + 2 * kRowsACoefficient > rows_) return false;
    Regression wide = model().refitted(sum);
    if (model().test(model().deviance() - wide.deviance(), wide.rank() - model().rank()).log_p >
        std::log(search_.alpha))
      return false;
    for (Subset left = all; left.size() > kept().size() && !out_of_time();
         left = features_of(wide.sum())) {
      wide.settle();
      auto tests = mapped(without(left, fixed_),
                          [&](int f) { return std::pair(wide.wald_test(f).log_p, f); });
      const double bar = admission_.bars().of(without(left, {tests[0].second}), {tests[0].second});
      std::erase_if(tests, [&](const auto& test) { return test.first < bar; });
      if (tests.empty()) return model() = std::move(wide), true;
      // A tenth of the failures go at once, the weakest first.
      for (const auto& [log_p, feature] :
           highest_by(tests, std::identity(), ceil_div(tests.size(), size_t{10})))
        sum = without(sum, feature);
      wide = wide.refitted(sum);
    }
    return false;
  }

  // The kept columns most correlated with `feature`, if close enough to be its proxies.
  Subset correlates(int feature, const Subset& all, const Matrix& correlations) const {
    const auto row = correlations[std::ranges::find(all, feature) - all.begin()];
    Subset places = first_features(all.size());
    const auto share = [&](int place) { return row[place] * row[place]; };
    std::erase_if(places, [&](int place) {
      return all[place] == feature || share(place) < kPredictedShare ||
             !contains(kept(), all[place]);
    });
    return sorted(gathered(all, highest_by(places, share, kMostCorrelates)));
  }

  // Whether `feature` is admitted again to `rest`, the model without it, after the correlated
  // columns `near` have been tried in every shape and in the feature's place in its interactions.
  bool readmitted(int feature, const Subset& near, Regression& rest) {
    Sum dropped;
    Sum mending;
    offer({feature}, kFirstShapes, 0, dropped);
    for (const int other : near) offer({other}, kAllShapes, kWidestPair, mending);
    for (const Term& term : model().sum()) {
      const Subset features = features_of(term);
      if (!contains(features, feature)) continue;
      dropped.push_back(term);
      for (const int other : features.size() > 1 ? near : Subset())
        offer(joined(without(features, {feature}), {other}), kPairShapes, kWidestPair, mending);
    }
    refine(rest, mending);
    const auto admitted = admission_.best(rest, dropped);
    if (admitted && is_related()) (found_.links[feature] = admitted->link).feature = feature;
    return admitted.has_value();
  }

  // Returns whether `feature` was dropped. Skips the refit for a highly significant column with no
  // close correlate, or for one that passed an earlier retest on evidence no stronger than now.
  bool try_dropping(int feature, const Subset& near) {
    model().settle();
    const double log_p = model().wald_test(feature).log_p;
    const bool decisive =
        log_p < kDecisiveBars * admission_.bars().of(without(kept(), {feature}), {feature});
    if (decisive && near.empty() && !is_related()) return false;
    if (const auto known = trials_.find(feature);
        known != trials_.end() && within(near, known->second.near) &&
        (log_p <= kSteadyShare * known->second.log_p || (decisive && !is_related())))
      return false;
    Regression rest = model().refitted(without(model().sum(), feature));
    if (readmitted(feature, near, rest)) {
      trials_[feature] = {near, log_p};
      return false;
    }
    model() = std::move(rest);
    found_.links.erase(feature);
    trials_.erase(feature);
    return true;
  }

  // Sets each column's reported test to the likelihood ratio of all its terms in the final model.
  void retest() {
    model().settle();
    for (const int feature : without(kept(), fixed_)) {
      Significance ratio = model().wald_test(feature);
      if (model().response().logistic && !out_of_time()) {
        const Regression rest = model().refitted(without(model().sum(), feature));
        ratio = rest.test(rest.deviance() - model().deviance(), std::max(1.0, ratio.expected));
      }
      found_.links[feature] = Link::of({feature}, ratio, Test::kSumOfTerms);
    }
  }

  // Retests the columns cyclically, in order of admission, until a whole round drops none.
  void prune() {
    const Subset all = kept();
    const Matrix correlations =
        rank_correlations(variables_, all, all, rows_up_to(rows_, kCorrelationRows));
    Subset order;
    for (const Term& term : model().sum()) {
      const int feature = term[0].feature;
      if (term.size() == 1 && !contains(fixed_, feature) && std::ranges::count(order, feature) == 0)
        order.push_back(feature);
    }
    for (size_t next = 0, stayed = 0; stayed < order.size() && !out_of_time();) {
      next %= order.size();
      if (try_dropping(order[next], correlates(order[next], all, correlations))) {
        order.erase(order.begin() + static_cast<std::ptrdiff_t>(next));
        stayed = 0;
      } else {
        ++next, ++stayed;
      }
    }
  }

  const Variables& variables_;
  const StepwiseSearch& search_;
  Subset fixed_;
  size_t rows_;
  Admission admission_;
  FoundSum found_;
  std::map<Subset, int> admissions_;
  struct Trial {
    Subset near;
    double log_p;
  };
  std::map<int, Trial> trials_;  // the last retest that each column passed
};

}  // namespace

FoundSum find_sum(Variables& variables, const Response& response, const StepwiseSearch& search) {
  return Stepwise(variables, response, search).run();
}

}  // namespace fsee
