#include "fsee/auto_fsee/planner_choice.hpp"

#include "fsee/auto_fsee/constants.hpp"
#include "fsee/plan/constants.hpp"
#include "fsee/plan/exact_planner.hpp"
#include "fsee/plan/graph_planner.hpp"

namespace fsee {

using namespace auto_fsee;

std::unique_ptr<Planner> tabular_planner(LearnedMdp& model, double discount) {
  if (model.log().has_parts()) return nullptr;
  const auto steps = static_cast<double>(model.steps());
  const double operations = exact_operations(model);
  const Log& log = model.log();
  const double rival = operations > kCheapOperations
                           ? operations
                           : cell_count(model.features(), log.arities()) * log.actions();
  const double room =
      std::min({kMostGraphSize, kGraphSizeAStep * steps, rival / kOperationsAnEdge});
  if (auto on_graph = graph_planner(model, discount, room)) return on_graph;
  if (operations <=
      std::clamp(kExactOperationsAStep * steps, kEarlyExactOperations, kMaxExactOperations))
    return exact_planner(model, discount, 1, operations);
  return nullptr;
}

}  // namespace fsee
