#include "fsee/terms/related_test.hpp"

namespace fsee {
namespace {

std::vector<View> views_of(const Kinship& kinship, const Response& response) {
  // Subjects that no column marks may be merged in error, and their changes would not be clean.
  const bool is_rough = kinship.kind == Kinship::Kind::kSubjects && kinship.columns.empty();
  if (kinship.kind == Kinship::Kind::kCopies || kinship.by_class || is_rough)
    return {View::kLevels};
  // Swings are for errors that wander far, which their sizes do not.
  if (kinship.kind != Kinship::Kind::kSeries || response.is_spread)
    return {View::kLevels, View::kChanges};
  return {View::kLevels, View::kChanges, View::kSwings};
}

// No series can tell a trend in time from errors that wander. It is taken to be a trend.
Doubted doubted_in(const Kinship& kinship, const Term& term) {
  if (features_of(term) == Subset{kinship.clock}) return Doubted::kSteadyErrors;
  return kinship.by_class ? Doubted::kTerms : Doubted::kErrors;
}

}  // namespace

RelatedTest::RelatedTest(const Response& response) : relation_(*response.relation) {
  for (const Kinship& kinship : relation_.kinships) {
    auto& views = views_.emplace_back();
    for (const View view : views_of(kinship, response)) {
      views.emplace_back();
      for (const Equation& equation : response.equations)
        views.back().contrasts.emplace_back(kinship, equation.rows, view);
    }
  }
}

void RelatedTest::Rotated::follow(const Regression& model) {
  if (!fits.empty() && sum == model.sum()) return;
  const auto is_spanned = [&](const Term& term) { return new_parts(model.sum(), term).empty(); };
  if (!fits.empty() && !model.response().logistic && std::ranges::all_of(sum, is_spanned)) {
    const auto is_new = [&](const Term& term) { return std::ranges::count(sum, term) == 0; };
    fits[0].extend(model.fits()[0], filtered(model.sum(), is_new));
  } else {
    fits.clear();
    for (size_t e = 0; e < contrasts.size(); ++e)
      fits.emplace_back(model, model.fits()[e], contrasts[e]);
  }
  sum = model.sum();
}

Significance RelatedTest::operator()(const Regression& model, const Term& term, double bar) {
  const Sum terms = new_parts(model.sum(), term);
  Significance weakest{.log_p = -INFINITY};
  for (size_t k = 0; k < views_.size() && weakest.log_p < bar; ++k) {
    const Kinship& kinship = relation_.kinships[k];
    const auto is_name = [&](const Term& part) {
      return part.size() == 1 && part[0].shape == Shape::kLevels &&
             kinship.is_named_by(part[0].feature);
    };
    if (std::ranges::any_of(terms, is_name)) continue;
    Significance best;
    for (size_t view = 0; view < views_[k].size() && best.log_p >= bar; ++view) {
      views_[k][view].follow(model);
      // A chain's equations are not independent on related rows, so each is tried as a view is.
      const std::vector<RotatedFit>& fits = views_[k][view].fits;
      for (size_t e = 0; e < fits.size() && best.log_p >= bar; ++e) {
        Significance test = fits[e].test(terms, doubted_in(kinship, term));
        test.log_p += std::log(static_cast<double>(views_[k].size() * fits.size()));
        if (test.log_p < best.log_p) best = test;
      }
    }
    if (best.log_p > weakest.log_p) weakest = best;
  }
  return weakest;
}

}  // namespace fsee
