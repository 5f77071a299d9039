// Fits the model of a logging policy: its regression, its tree, and bounds on where it tried what.
#include <algorithm>

#include "fsee/base/indexing.hpp"
#include "fsee/fitted_q/features.hpp"
#include "fsee/logger/constants.hpp"
#include "fsee/logger/rule.hpp"
#include "fsee/logger/situation.hpp"

namespace fsee {
namespace {

// A tree node's steps, counted by class and by predicted action, and its continuous actions' range.
struct NodeTally {
  explicit NodeTally(size_t classes) : counts(classes), usual(classes) {}

  void add(const NodeTally& other) {
    for (size_t c = 0; c < counts.size(); ++c)
      counts[c] += other.counts[c], usual[c] += other.usual[c];
    steps += other.steps;
    lowest = std::min(lowest, other.lowest), highest = std::max(highest, other.highest);
  }
  // The steps that could have departed to action `c`: those where it was not the predicted action.
  double exposure(size_t c) const { return steps - usual[c]; }

  std::vector<double> counts, usual;
  double steps = 0;
  Code lowest = kMaxArity, highest = 0;
};

// The token frequency of a class that is absent from a node too small to show that it is untried.
constexpr double kInheritedShare = 1e-9;

void set_node(size_t node, size_t parent, const std::vector<NodeTally>& tallies, Logger& model) {
  const NodeTally& here = tallies[node];
  const NodeTally& above = tallies[parent];
  const size_t classes = model.classes();
  for (size_t c = 0; c < classes; ++c) {
    const double count = here.counts[c];
    const double expected = above.counts[c] * here.exposure(c) / std::max(above.exposure(c), 1.0);
    const double inherited = node == 0 ? 0 : model.shares[parent * classes + c];
    bool tried = count > 0 || here.exposure(c) == 0;
    if (node > 0 && count < std::max(logger::kFewestTries, logger::kStrayShare * expected))
      tried = inherited > 0 && expected < logger::kExpectedTries * (1 + count);
    const double share = here.steps > 0 ? std::max(count / here.steps, kInheritedShare) : inherited;
    model.shares[node * classes + c] = tried ? share : 0;
  }
  const auto commonest = std::ranges::max_element(here.counts);
  if (here.steps > 0)
    model.shares[node * classes + (commonest - here.counts.begin())] = *commonest / here.steps;
  if (model.amounts.empty()) return;
  const bool has_range = here.lowest <= here.highest;
  model.ranges[2 * node] = has_range ? here.lowest : model.ranges[2 * parent];
  model.ranges[2 * node + 1] = has_range ? here.highest : model.ranges[2 * parent + 1];
}

void set_shares(std::span<const Row> leaves, std::span<const Code> actions,
                std::span<const Code> classes, std::span<const double> usual, Logger& model) {
  const std::vector<Branch>& nodes = model.tree.nodes;
  std::vector<NodeTally> tallies(nodes.size(), NodeTally(model.classes()));
  for (size_t i = 0; i < classes.size(); ++i) {
    NodeTally& here = tallies[leaves[i]];
    ++here.counts[classes[i]], ++here.steps;
    if (model.amounts.empty()) {
      ++here.usual[static_cast<size_t>(usual[i])];
    } else if (!contains(model.amounts.atoms, actions[i])) {
      here.lowest = std::min(here.lowest, actions[i]),
      here.highest = std::max(here.highest, actions[i]);
    }
  }
  std::vector<size_t> parents(nodes.size());
  for (size_t node = nodes.size(); node-- > 0;) {
    for (size_t k = 0; k < nodes[node].children(); ++k) {
      const size_t child = nodes[node].first_child + k;
      tallies[node].add(tallies[child]), parents[child] = node;
    }
  }
  model.shares.resize(nodes.size() * model.classes());
  model.ranges.resize(model.amounts.empty() ? 0 : 2 * nodes.size());
  for (size_t node = 0; node < nodes.size(); ++node) set_node(node, parents[node], tallies, model);
}

// The rate of departures from the likeliest action, in the `share` of steps in the purest leaves.
double departures_in(double share, std::vector<std::pair<double, double>> by_leaf) {
  std::erase_if(by_leaf, [](const auto& leaf) { return leaf.second == 0; });
  std::ranges::sort(by_leaf, {}, [](const auto& leaf) { return leaf.first / leaf.second; });
  double wanted = 0;
  for (const auto& [departures, steps] : by_leaf) wanted += share * steps;
  double found = 0;
  for (double left = wanted; const auto& [departures, steps] : by_leaf) {
    found += departures * std::clamp(left / steps, 0.0, 1.0);
    left -= steps;
  }
  return found / wanted;
}

// A candidate model of the logging policy, without fences, and its errors on its training steps.
struct Attempt {
  Attempt(const Observations& seen, FeatureMap features, const Subset& candidates, bool of_amounts);

  Logger logger;
  std::vector<double> usual;                       // the predicted action, by step
  std::vector<std::pair<double, double>> by_leaf;  // (steps off the likeliest action, all steps)
};

Attempt::Attempt(const Observations& seen, FeatureMap features, const Subset& candidates,
                 bool of_amounts)
    : logger{static_cast<size_t>(seen.trajectories().choices), std::move(features)} {
  const Trajectories& steps = seen.trajectories();
  const Subset parents = logger.features.inputs();
  InputValues values = values_of(seen, parents);
  const Design design = logger.features.design(values, steps.points());
  if (of_amounts) {
    require(seen.action_parts().size() == 1, "an amount has one part");
    AmountRule rule(design, steps, seen.action_parts()[0].values);
    logger.weights = std::move(rule.weights), logger.amounts = std::move(rule.scale);
  } else {
    logger.weights = fit_softmax(logger.features, values, steps);
  }
  values.merge(rule_outputs(logger, design));

  // The episodes are in random order, so the first steps are a sample.
  const Subset read = joined(parents, candidates);
  const size_t rows = std::min(
      steps.steps(), std::max(logger::kFewestSteps, logger::kMostCells / (read.size() + 1)));
  std::vector<TreeColumn> columns;
  for (const auto& [input, column] : values) {
    if (input < 0 && !parents.empty())
      columns.push_back(
          {input, {column, input == kUsualInput && !of_amounts}, logger::kSplitAlpha});
  }
  for (const int input : read) {
    Observed column = seen.read(input);
    column.values.resize(rows), column.values.shrink_to_fit();
    const double alpha = seen.lag_of(input) > 0 ? logger::kLagSplitAlpha : logger::kSplitAlpha;
    // The logging policy may treat a number with few values as labels, so the tree gets both forms.
    if (!column.labels && few_values(column.values, logger::kMostFencedLabels).size() > 3)
      columns.push_back({input, {column.values, true}, alpha});
    columns.push_back({input, std::move(column), alpha});
  }
  usual = values[kUsualInput];
  std::vector<Code> classes(rows);
  for (size_t i = 0; i < rows; ++i) classes[i] = class_of(logger, usual[i], steps.actions[i]);
  logger.tree = ChoiceTree::grow(columns, classes, logger::kMostNodes);
  for (TreeColumn& column : columns) values[column.input] = std::move(column.observed.values);
  const std::vector<Row> leaves = logger.tree.leaves(values, rows);
  set_shares(leaves, steps.actions, classes, usual, logger);

  const Situation situation(logger, usual, leaves);
  by_leaf.resize(logger.tree.nodes.size());
  for (size_t i = 0; i < rows; ++i) {
    by_leaf[leaves[i]].first += situation.likeliest(i) == steps.actions[i] ? 0 : 1;
    ++by_leaf[leaves[i]].second;
  }
}

// Models the logging policy on the `parents` that are `allowed`. A large tree patches a poor
// regression with jumps, which would mislead an imitator, so finer features are then tried too.
Attempt plain_or_fine(const Observations& seen, const Subset& parents, const Subset& allowed,
                      const Subset& candidates, bool of_amounts) {
  const auto values = [&](const Subset& inputs) {
    return values_of(seen, common(inputs, allowed));
  };
  Attempt plain(seen, plain_features(seen, values(parents)), candidates, of_amounts);
  const size_t nodes = plain.logger.tree.nodes.size();
  if (nodes <= logger::kLargeTree + 3 * plain.logger.choices()) return plain;
  Attempt fine(seen, fine_features(seen, values(plain.logger.inputs())), candidates, of_amounts);
  return fine.logger.tree.nodes.size() < nodes ? std::move(fine) : std::move(plain);
}

}  // namespace

LoggerFit::LoggerFit(const Observations& seen, const Subset& parents, const Subset& candidates,
                     const Subset& fenced, bool of_amounts) {
  const Subset all = joined(parents, candidates);
  Attempt best = plain_or_fine(seen, parents, all, candidates, of_amounts);
  // A lag of a counter can stand in for a threshold on it, and would make a policy need a history.
  // So lags are kept only if a model without them predicts the logged actions worse.
  const auto reads_lags = [&](const Subset& inputs) { return seen.present(inputs) != inputs; };
  if (!of_amounts && reads_lags(best.logger.features.inputs())) {
    Attempt forgetful = plain_or_fine(seen, parents, seen.present(all), candidates, false);
    if (!reads_lags(forgetful.logger.parents()) &&
        departures_in(1, forgetful.by_leaf) <= departures_in(1, best.by_leaf))
      best = std::move(forgetful);
  }
  logger = std::move(best.logger);
  // A lagged input bounds where actions were tried only if the logging policy's model reads it.
  std::vector<int> others = logger.parents();
  std::ranges::copy(without(seen.present(candidates), others), std::back_inserter(others));
  logger.fences = fences_of(seen, fenced, others, best.usual, of_amounts);
  is_fixed = departures_in(logger::kSurestShare, best.by_leaf) < logger::kLeastDepartures;
  has_habit = of_amounts || 1 - departures_in(1, best.by_leaf) >
                                1 / static_cast<double>(logger.actions) + logger::kFaintestHabit;
}

}  // namespace fsee
