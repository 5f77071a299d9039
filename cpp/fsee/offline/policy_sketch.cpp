#include "fsee/offline/policy_sketch.hpp"

#include "fsee/fitted_q/features.hpp"
#include "fsee/logger/constants.hpp"
#include "fsee/terms/response.hpp"

namespace fsee {

PolicySketch::PolicySketch(const Observations& seen, const Subset& candidates,
                           std::span<const int> actions) {
  const Trajectories& steps = seen.trajectories();
  require(actions.size() >= steps.steps() && std::ranges::max(actions) < steps.choices,
          "each step needs an action");
  std::vector<Row> rows = rows_up_to(std::min(steps.steps(), logger::kFewestSteps));
  std::erase_if(rows, [&](Row row) { return actions[row] < 0; });
  std::vector<Code> classes(rows.size());
  std::ranges::transform(rows, classes.begin(), [&](Row row) { return actions[row]; });
  std::vector<TreeColumn> columns;
  InputValues values;
  for (const int input : candidates) {
    const Observed column = seen.read(input);
    std::vector<double>& sampled = values[input];
    for (const Row row : rows) sampled.push_back(column.values[row]);
    columns.push_back({input, {sampled, column.labels}, logger::kLagSplitAlpha});
  }
  tree = ChoiceTree::grow(columns, classes, logger::kMostNodes);
  const std::vector<Row> leaves = tree.leaves(values, rows.size());
  std::map<std::pair<Row, Code>, size_t> counts;
  std::vector<size_t> most(tree.nodes.size());
  commonest.resize(tree.nodes.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    if (const size_t count = ++counts[{leaves[i], classes[i]}]; count > most[leaves[i]])
      most[leaves[i]] = count, commonest[leaves[i]] = classes[i];
  }
}

std::vector<Code> PolicySketch::at(const Observations& seen) const {
  std::vector<Code> actions;
  for (const Row leaf : tree.leaves(values_of(seen, tree.inputs()), seen.trajectories().points()))
    actions.push_back(commonest[leaf]);
  return actions;
}

}  // namespace fsee
