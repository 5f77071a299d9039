#include "fsee/network/network_mdp.hpp"

#include "fsee/model/sum_of_terms.hpp"
#include "fsee/model/table_predictor.hpp"
#include "fsee/network/weak_causes.hpp"

namespace fsee {
namespace {

std::vector<Domain> domains_of(const Conditional& conditional) {
  return mapped(conditional.groups, [](const ActionGroup& group) {
    return Domain{group.actions, features_of(group.parents)};
  });
}

}  // namespace

WeakCauses weak_causes_of(const Log& log, const Network& network) {
  network.validate(log);
  const auto is_flag = [&](int f) { return f < log.observed() && log.arities()[f] == 2; };
  const Subset flags = filtered(network.necessary(), is_flag);
  if (flags.empty()) return {};
  const auto steps = log.steps_by_action(true);
  WeakCauses found;
  for (const int f : flags) {
    auto tables =
        find_weak_causes(log, f, steps, domains_of(network.dynamics.at(f)), without(flags, {f}));
    const auto is_plain = [](const CausedTable& table) { return table.by_cell.empty(); };
    if (!std::ranges::all_of(tables, is_plain)) found[f] = std::move(tables);
  }
  return found;
}

LearnedMdp learn_mdp(const Log& log, const Network& network, const Subset& features,
                     const WeakCauses& causes) {
  network.validate(log);
  require(std::ranges::is_sorted(features), "the features are out of order");
  require_features(features, log.features());
  require(network.ancestors(features) == features && within(network.necessary(), features),
          "the features lack some of their parents");
  LearnedMdp::Predictors predictors;
  for (const int f : features) {
    predictors.dynamics[f] = causes.contains(f)
                                 ? noisy_or_table(log, f, causes.at(f))
                                 : next_value_table(log, f, domains_of(network.dynamics.at(f)));
  }
  const Conditional& ending = network.termination;
  predictors.termination = ending.terms.empty()
                               ? mean_table(log, MeanOf::kTermination, domains_of(ending))
                               : sum_of_terms(log, MeanOf::kTermination, ending.terms);
  predictors.reward = network.reward_is_sum
                          ? sum_of_terms(log, MeanOf::kReward, network.reward_sum.terms)
                          : mean_table(log, MeanOf::kReward, domains_of(network.reward_table));
  for (const auto& links : network.masks) predictors.mask_scopes.push_back(features_of(links));
  return {log, std::move(predictors)};
}

Graph graph_of(const Network& network, const std::vector<int>& also) {
  const auto links_of = [&](int feature) {
    require(network.dynamics.contains(feature), "a feature that matters has no dynamics");
    return network.dynamics.at(feature).links();
  };
  const std::vector<Link> of_masks = concatenated(network.masks);
  const std::vector<int> roots = concatenated(std::array{features_of(of_masks), also});
  Graph graph =
      ancestors_graph(network.reward_parents(), network.termination.links(), links_of, roots);
  graph.masks = strongest_links(of_masks);
  return graph;
}

}  // namespace fsee
