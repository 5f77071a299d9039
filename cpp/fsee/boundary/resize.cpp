#include "fsee/boundary/resize.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/search/admission.hpp"

namespace fsee {

Boundary resized(Boundary found, size_t size, const Table& table, Variables& variables,
                 const Target& target, const Subset& candidates, int threads) {
  const Response response = response_of(table, target, found.scale, rows_up_to(table.rows()));
  Regression model = Regression(variables, response).refitted(found.sum);
  Subset kept = features_of(model.sum());
  while (kept.size() > size) {
    model.settle();
    const int weakest = std::ranges::min(kept, {}, [&](int feature) {
      const Significance test = model.wald_test(feature);
      return test.statistic - test.expected;
    });
    model = model.refitted(without(model.sum(), weakest));
    kept = features_of(model.sum());
  }
  // Columns that only change the target's spread go before any that may be chance.
  for (const int feature : without(found.features(), features_of(found.sum))) {
    if (kept.size() < size) kept = joined(kept, {feature});
  }
  Admission admission(variables, {}, threads);
  while (kept.size() < size && !model.exact()) {
    const Sum lines = mapped(without(candidates, kept),
                             [&](int f) { return term_of(variables, {f}, Shape::kLine); });
    const auto likeliest = admission.likeliest(model, lines);
    if (!likeliest) break;
    const int feature = likeliest->term[0].feature;

    found.links[feature] = likeliest->link;
    found.fillers = joined(found.fillers, {feature});
    model = model.refitted(with(model.sum(), likeliest->term));
    kept = joined(kept, {feature});
  }
  found.sum = model.sum();
  for (const int feature : without(features_of(found.spread), kept))
    found.spread = without(found.spread, feature);
  found.keep_only(kept);
  return found;
}

}  // namespace fsee
