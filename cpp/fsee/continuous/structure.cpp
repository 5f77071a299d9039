#include "fsee/continuous/structure.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/continuous/constants.hpp"
#include "fsee/continuous/step_sums.hpp"
#include "fsee/network/constants.hpp"
#include "fsee/plan/constants.hpp"
#include "fsee/search/constants.hpp"

namespace fsee {
namespace {

using namespace continuous;

class StructureSearch {
 public:
  explicit StructureSearch(const AgentLog& log)
      : features_(first_features(log.features())), sums_(log, features_, kSearchRows) {}

  // Finds the controllable features, up to a plan's limit, since more would only slow the fits.
  // Each fit includes those found so far, so a product of two shows even if neither acts alone.
  // Noisy readings of the others are then set aside.
  const Subset& find_steered() {
    for (bool grown = true; grown;) {
      grown = false;
      for (const int feature : without(features_, steered_)) {
        if (steered_.size() == kMostPlanned || !is_steered(feature)) continue;
        steered_ = joined(steered_, {feature});
        grown = true;
      }
    }
    for (const int feature : Subset(steered_)) {
      if (is_echo(feature)) steered_ = without(steered_, {feature}), echoes_.push_back(feature);
    }
    return steered_;
  }

  std::vector<Link> parents_on_steps(std::span<const double> values, bool terminal) {
    return parents(sums_.on_steps(values, terminal), {});
  }

  const std::vector<Link>& parents_of(int feature) {
    const auto [place, fresh] = dynamics_.try_emplace(feature);
    if (fresh) place->second = parents(sums_.change(feature, steered_), {feature});
    return place->second;
  }

  // Whether a feature's next value depends on its own, given its other parents.
  bool persists(int feature) {
    const Subset given = joined(sorted(features_of(parents_of(feature))), {sums_.action()});
    const StepSums::Result next = sums_.next(feature);
    const auto needs_it = [&](const Regression& model) {
      const Regression rest = model.refitted(without(model.sum(), feature));
      return rest.test(rest.deviance() - model.deviance(),
                       std::max(1.0, model.rank() - rest.rank()))
                 .log_p <= std::log(network::kNewFeatureAlpha);
    };
    return next.response.deviation == 0 || needs_it(sums_.lines(next, given)) ||
           needs_it(sums_.fit(next, given, {}));
  }

 private:
  bool is_steered(int feature) {
    const StepSums::Result change = sums_.change(feature, steered_);
    const Regression alone = sums_.fit(change, {feature}, {});
    const double baseline = alone.refitted(without(alone.sum(), sums_.action())).deviance();
    const Regression moved =
        steered_.empty() ? alone : sums_.fit(change, joined(steered_, {feature}), {});
    const double gain = baseline - moved.deviance();
    const double freedom = std::max(1.0, moved.rank() - sums_.lines(change, {feature}).rank());
    if (gain < search::kFaintShare * baseline ||
        alone.test(gain * alone.deviance() / baseline, freedom).log_p >
            std::log(network::kNewFeatureAlpha))
      return false;
    return gain >= kSteeredShare * baseline ||
           sums_.fit(change, joined(steered_, {feature}), features_).deviance() <=
               (1 - kSteeredShare) * baseline;
  }

  // Whether a feature is a noisy reading of other controllable ones: its next value follows from
  // those, and neither from its own value nor from the action.
  bool is_echo(int feature) {
    const Subset others = without(steered_, {feature});
    const StepSums::Result next = sums_.next(feature);
    const Regression model = sums_.fit(next, others, {});
    const double by_others = model.refitted(without(model.sum(), sums_.action())).deviance();
    const double by_all = sums_.fit(next, steered_, {}).deviance();
    return !others.empty() && by_others - by_all < search::kFaintShare * by_all;
  }

  // The outcome's parents. `self` is the feature whose change it is, if any; it is always kept.
  std::vector<Link> parents(const StepSums::Result& result, const Subset& self) {
    std::vector<Link> links = sums_.parents(result, self, steered_, {});
    // A noisy reading stays only if it adds to the controllable features, parents or not.
    if (!common(features_of(links), echoes_).empty())
      links = sums_.parents(result, self, steered_, steered_);
    for (const int feature : self) links.push_back({feature});
    return links;
  }

  Subset features_;
  StepSums sums_;
  Subset steered_, echoes_;
  std::map<int, std::vector<Link>> dynamics_;
};

// The tree that predicts termination, and each terminal step's reward minus its leaf's mean.
std::pair<ThresholdTree, std::vector<double>> tree_of_endings(const AgentLog& log,
                                                              const Subset& steered) {
  const auto terminated = mapped(log.endings(), [](Code ending) { return Code{ending == 1}; });
  ThresholdTree::Examples examples{.events = terminated, .rewards = log.total_rewards()};
  auto& columns = examples.columns;
  for (int f = 0; f < log.features(); ++f) columns.push_back(log.next(f).all());
  for (int f = 0; f < log.features(); ++f) columns.push_back(log.now(f).all());
  columns.emplace_back(log.actions_taken().begin(), log.actions_taken().end());
  ThresholdTree tree(examples, rows_up_to(log.steps()), steered);
  std::vector<double> last_rewards(log.steps());
  for (size_t t = 0; t < log.steps(); ++t) {
    if (terminated[t] == 0) continue;
    last_rewards[t] = log.total_rewards()[t] -
                      tree.at(mapped(columns, [&](auto& column) { return column[t]; })).reward;
  }
  return {std::move(tree), std::move(last_rewards)};
}

// The features behind the termination tree's `links`, whether read before or after the step.
std::vector<Link> on_features(std::vector<Link> links, int features) {
  std::erase_if(links, [&](const Link& link) { return link.feature >= 2 * features; });
  for (Link& link : links) link.feature %= features;
  return strongest_links(links);
}

std::vector<ThresholdTree> trees_of_masks(const AgentLog& log, const Subset& steered) {
  std::vector<Row> rows = rows_up_to(log.steps(), kFitRows);
  std::erase_if(rows, [&](Row step) { return log.masks().at(step).empty(); });
  std::vector<Code> allowed(log.steps());
  const std::vector<double> unpaid(log.steps());
  ThresholdTree::Examples examples{.events = allowed, .rewards = unpaid};
  for (int f = 0; !rows.empty() && f < log.features(); ++f)
    examples.columns.push_back(log.now(f).all());
  std::vector<ThresholdTree> trees;
  for (int action = 0; !rows.empty() && action < log.actions(); ++action) {
    for (const Row step : rows) allowed[step] = log.masks().at(step)[action];
    trees.emplace_back(examples, rows, steered);
  }
  return trees;
}

// Whether an episode ever ended, and a reward makes that worth seeking or avoiding.
bool endings_matter(const AgentLog& log) {
  return std::ranges::count(log.endings(), 1) > 0 &&
         std::ranges::count(log.total_rewards(), 0.0) < std::ssize(log.total_rewards());
}

}  // namespace

RealStructure find_real_structure(const AgentLog& log, bool select,
                                  const std::map<int, Subset>& operands) {
  require(log.steps() > 0, "there are no steps to search");
  StructureSearch search(log);
  const Subset& steered = search.find_steered();
  auto [endings, last_rewards] = tree_of_endings(log, steered);
  std::vector<ThresholdTree> masks = trees_of_masks(log, steered);
  std::map<int, Link> of_masks;
  for (const ThresholdTree& tree : masks) {
    for (const Link& link : tree.links()) of_masks.try_emplace(link.feature, link);
  }
  std::vector<Link> of_last = search.parents_on_steps(last_rewards, true);
  const std::vector<Link> of_reward = strongest_links(
      concatenated(std::array{search.parents_on_steps(log.total_rewards(), false), of_last,
                              on_features(endings.links(true), log.features())}));
  const auto graph_with = [&, of_endings = on_features(endings.links(), log.features())](
                              Subset also, bool is_shown) {
    if (!select) also = first_features(log.features());
    for (const auto& [feature, link] : of_masks) also.insert(also.begin(), feature);
    const auto links_of = [&](int feature) {
      std::vector<Link> links = search.parents_of(feature);
      // A plan predicts a feature's change, so it reads the feature even if that is drawn afresh.
      if (is_shown && !search.persists(feature))
        std::erase_if(links, [&](const Link& link) { return link.feature == feature; });
      if (is_shown && operands.contains(feature)) {
        for (const int operand : operands.at(feature)) links.push_back({operand});
      }
      return links;
    };
    Graph graph = ancestors_graph(of_reward, of_endings, links_of, also);
    for (const auto& [feature, link] : of_masks) graph.masks.push_back(link);
    return graph;
  };
  const bool seeking = of_reward.empty() && !endings_matter(log);
  return {std::move(endings),
          std::move(last_rewards),
          std::move(of_last),
          std::move(masks),
          graph_with({}, true),
          graph_with(seeking ? steered : Subset{}, false),
          seeking};
}

int furthest_real_lag(const AgentLog& log, const Graph& graph) {
  const AgentLog wider = log.with_lags(AgentLog::kLags);
  const Subset lags = without(first_features(wider.features()), first_features(log.features()));
  StepSums sums(wider, joined(sorted(keys_of(graph.dynamics)), lags), kSearchRows);
  int furthest = 0;
  const auto try_lags = [&](const StepSums::Result& result, const Subset& parents) {
    const auto lacks = [&](const Regression& rest, const Regression& model) {
      const double gain = rest.deviance() - model.deviance();
      return gain > kSteeredShare * rest.deviance() &&
             rest.test(gain, std::max(1.0, model.rank() - rest.rank())).log_p <=
                 std::log(network::kNewFeatureAlpha);
    };
    // Screen by linear fits, then confirm by nonlinear ones: a lag can be a proxy for curvature.
    const Subset given = joined(parents, {sums.action()});
    const Regression lines = sums.lines(result, given);
    for (int lag = AgentLog::kLags; lag > furthest; --lag) {
      const Subset lagged{lags[lag - 1]};
      if (lacks(lines, sums.lines(result, joined(given, lagged))) &&
          lacks(sums.fit(result, parents, {}), sums.fit(result, joined(parents, lagged), {})))
        furthest = lag;
    }
  };
  try_lags(sums.on_steps(log.total_rewards(), false), features_of(graph.reward));
  for (const auto& [feature, links] : graph.dynamics)
    try_lags(sums.change(feature, features_of(links)), features_of(links));
  return furthest;
}

bool RealStructure::ends_by(const Subset& features) const {
  const std::vector<Link>& links = graph.termination;
  return !links.empty() && contains(features, std::ranges::min(links, {}, &Link::log_p).feature);
}

Mask RealStructure::predict_mask(std::span<const double> state) const {
  Mask mask;
  for (const ThresholdTree& tree : masks)
    mask.push_back(static_cast<std::uint8_t>(tree.at(state).chance >= 0.5));
  if (std::ranges::count(mask, 1) == 0) mask.clear();
  return mask;
}

}  // namespace fsee
