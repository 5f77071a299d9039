#include "fsee/auto_fsee/focus.hpp"

#include "fsee/auto_fsee/constants.hpp"
#include "fsee/base/indexing.hpp"
#include "fsee/model/ancestors.hpp"

namespace fsee {
namespace {

using namespace auto_fsee;

// The count of the feature's rarest value so far, if that is worth a detour; else 0.
Row rare_count(const Log& log, int feature) {
  std::vector<Row> counts(log.arities()[feature]);
  for (const Code value : log.next(feature).codes) ++counts[value];
  std::erase(counts, 0);
  const Row rarest = std::ranges::min(counts);
  const auto steps = static_cast<double>(log.steps());
  const double even = steps / static_cast<double>(counts.size());
  return rarest < std::min(kRareValueShare * even,
                           kRareValueVisits * std::sqrt(steps * log.actions()))
             ? rarest
             : 0;
}

// Whether the feature waits to be changed. One that runs by itself, such as a clock, would only
// multiply the states to cover.
bool is_steerable_or_still(const Log& log, const Network& network, int feature) {
  for (const int ancestor : network.ancestors({feature})) {
    if (network.dynamics.at(ancestor).groups.size() > 1) return true;
  }
  const auto before = log.table().column(feature);
  const auto after = log.next(feature).codes;
  size_t changes = 0;
  for (size_t t = 0; t < log.steps(); ++t) changes += static_cast<size_t>(before[t] != after[t]);
  return changes * kStillSteps <= log.steps() + kStillSlack * kStillSteps;
}

// The necessary features that are reached through links with a log p of at most `bar`. The parents
// of a reward's sum always count, since no alpha chose them.
Subset firmly_necessary(const Network& network, double bar) {
  const auto firm_parents = [&](const Conditional& conditional) {
    Subset parents;
    for (const ActionGroup& group : conditional.groups) {
      for (const Link& link : group.parents) {
        if (link.log_p <= bar) parents = joined(parents, {link.feature});
      }
    }
    return parents;
  };
  const Subset of_reward = network.reward_is_sum ? features_of(network.reward_sum.parents)
                                                 : firm_parents(network.reward_table);
  return sorted_ancestors(joined(of_reward, firm_parents(network.termination)),
                          [&](int feature) { return firm_parents(network.dynamics.at(feature)); });
}

// One false parent can bring so many ancestors that planning fails, and with it the flow of data
// that would refute the parent. So a large focus is searched again at a stricter alpha.
void shrink_if_weakly_held(const Log& log, Focus& focus) {
  const double states = cell_count(focus.features, log.arities());
  if (states * log.actions() <= kMaxFocusPairs) return;
  const auto much_smaller = [&](const Subset& features) {
    return kMinShrinkage * cell_count(features, log.arities()) <= states;
  };
  Network network = focus.network;
  NetworkSearch strict(log, network, 0, 1);
  strict.alpha_divisor = kStrictAlphaDivisor;
  // That search would keep the links that already clear its hardest bar, which is for an action
  // alone in its group. If those hold most of the focus, it is not worth running.
  const double bar = strict.new_feature_budget().split(log.actions()).bar(log.features());
  if (!much_smaller(firmly_necessary(network, bar))) return;
  Subset features = strict.find_necessary();
  if (much_smaller(features)) focus = {std::move(network), std::move(features)};
}

}  // namespace

bool is_seeking(const NetworkSearch& search, const Network& network) {
  return network.reward_parents().empty() || search.reward_is_rare();
}

Focus refocus(const Log& log, Network network, double work, bool select) {
  require(log.steps() > 0, "there are no steps to search");
  Focus focus{std::move(network)};
  auto& dynamics = focus.network.dynamics;
  NetworkSearch search(log, focus.network, work, 1);
  focus.features = search.find_necessary();
  if (select) shrink_if_weakly_held(log, focus);
  focus.seeking = is_seeking(search, focus.network);
  if (!select) focus.features = search.find_ancestors(first_features(log.features()));
  if (!focus.seeking) return focus;

  const Subset others = without(first_features(log.features()), focus.features);
  std::vector<std::pair<double, int>> wanted;  // the rarest first, then the most predictable
  for (const int feature : others) {
    const Row rare = rare_count(log, feature);
    const Conditional& known = dynamics[feature];
    const bool promising = rare > 0 || known.explained >= kPredictableShare / 2;
    const bool stale =
        static_cast<double>(log.steps()) >= kRescreenGrowth * static_cast<double>(known.steps);
    if (promising || stale) search.find_single_parents(feature);
    if (rare > 0 && !known.columns.empty()) wanted.emplace_back(-1 - 1.0 / rare, feature);
  }
  for (const int feature : others) {
    const double explained = dynamics[feature].explained;
    if (explained >= kPredictableShare && is_steerable_or_still(log, focus.network, feature)) {
      wanted.emplace_back(-explained, feature);
    }
  }
  std::ranges::sort(wanted);

  for (const auto& [priority, feature] : wanted) {
    const Subset wider = focus.network.ancestors(joined(focus.features, {feature}));
    if (cell_count(wider, log.arities()) * log.actions() <= kMaxFocusPairs) focus.features = wider;
  }
  return focus;
}

}  // namespace fsee
