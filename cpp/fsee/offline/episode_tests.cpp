#include "fsee/offline/episode_tests.hpp"

#include <cmath>

#include "fsee/base/indexing.hpp"
#include "fsee/offline/constants.hpp"
#include "fsee/offline/inputs.hpp"

namespace fsee {

bool cuts_end_task(const Observations& seen, int threads) {
  const Trajectories& steps = seen.trajectories();
  Observed cut;
  std::vector<Row> rows;
  for (Row i = 0; i < steps.steps(); ++i) {
    cut.values.push_back(std::ranges::binary_search(steps.early_cuts, steps.source[i]) ? 1 : 0);
    if (cut.values[i] == 1 || steps.goes_on(i)) rows.push_back(i);
  }
  auto response = response_for(cut, std::move(rows));
  if (!response) return false;

  Inputs inputs(seen, 0, 0, {}, threads);
  const int reward = inputs.variables().add(Variable(steps.rewards));
  Dependence found(inputs.predictors(), std::move(*response));
  found.search(joined(joined(inputs.candidates(0), inputs.action()), {reward}), nullptr);
  return !found.parents().empty();
}

bool action_sways_next(const Observations& seen, const Subset& features, const Subset& sorted,
                       const Subset& clocks, int threads) {
  Inputs inputs(seen, 0, 0, clocks, threads);
  const Subset candidates = joined(common(sorted, inputs.candidates(0)), inputs.action());
  return !inputs.action().empty() && std::ranges::any_of(features, [&](int feature) {
    Observed next = seen.read_next(feature);
    if (contains(sorted, feature)) {
      std::ranges::transform(next.values, seen.read(feature).values, next.values.begin(),
                             std::minus());
      // The gaps between sorted values have heavy tails, so only their ranks are read.
      if (few_values(next.values, offline::kFewClasses).empty())
        next.values = Variable(next.values).first_function(Shape::kRank);
      next.labels = false;
    }
    auto response = response_for(next, rows_up_to(seen.trajectories().steps()));
    if (!response) return false;
    Dependence found(inputs.predictors(), std::move(*response));
    found.search(candidates, nullptr);
    return !common(found.parents(), inputs.action()).empty();
  });
}

}  // namespace fsee
