#include "fsee/offline/censoring.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/offline/dependence.hpp"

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

  Inputs inputs(seen, 0, 0, threads);
  Variables& variables = inputs.variables();
  const int reward = static_cast<int>(variables.size()) - 1;  // the spare one, so add another
  variables.back() = Variable(steps.rewards);
  variables.emplace_back();
  Dependence found(inputs, std::move(*response), {}, 1, threads);
  found.search(joined(joined(inputs.candidates(0), inputs.action()), {reward}), nullptr);
  return !found.parents().empty();
}

}  // namespace fsee
