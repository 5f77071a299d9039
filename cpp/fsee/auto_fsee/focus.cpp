#include "fsee/auto_fsee/focus.hpp"

#include "fsee/auto_fsee/constants.hpp"
#include "fsee/auto_fsee/steering.hpp"
#include "fsee/base/indexing.hpp"
#include "fsee/count/cell_counts.hpp"
#include "fsee/model/ancestors.hpp"

namespace fsee {
namespace {

using namespace auto_fsee;

bool is_small(const Log& log, const Subset& features) {
  return cell_count(features, log.arities()) * log.actions() <= kMaxFocusPairs;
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
  return sorted_ancestors(
      joined(joined(of_reward, firm_parents(network.termination)), network.mask_parents()),
      [&](int feature) { return firm_parents(network.dynamics.at(feature)); });
}

// One false parent can bring so many ancestors that planning fails, and with it the flow of data
// that would refute the parent. So a large feature set is searched again at a stricter alpha.
void shrink_if_weakly_held(const Log& log, Focus& focus) {
  if (is_small(log, focus.features)) return;
  const double states = cell_count(focus.features, log.arities());
  const auto much_smaller = [&](const Subset& features) {
    return kMinShrinkage * cell_count(features, log.arities()) <= states;
  };
  Network network = focus.network;
  NetworkSearch strict(log, network, 0, 1);
  strict.alpha_divisor = kStrictAlphaDivisor;
  // The strict search would keep the links that already pass its hardest threshold, which is for an
  // action alone in its group. If those links keep most of the states, the search is skipped.
  const double bar = strict.new_feature_budget().split(log.actions()).bar(log.features());
  if (!much_smaller(firmly_necessary(network, bar))) return;
  Subset features = strict.find_necessary();
  if (much_smaller(features)) focus = {std::move(network), std::move(features)};
}

// Seeks single parents of the unplanned features that are stale, promising or have rare values.
void screen_others(const Log& log, Focus& focus, NetworkSearch& search, std::span<const Row> rare) {
  for (const int feature : without(first_features(log.features()), focus.features)) {
    const Conditional& known = focus.network.dynamics[feature];
    const bool stale =
        static_cast<double>(log.steps()) >= kRescreenGrowth * static_cast<double>(known.steps);
    if (stale || known.explained >= kPromisingShare || rare[feature] > 0)
      search.find_single_parents(feature);
  }
}

// The features with a value too new to judge, and the controllable ones that descend from a
// necessary feature, since an untried path may lead back to it. While seeking a reward, also all
// other controllable features, and those with a rare value that actions may reach. Rarest first.
std::vector<int> worth_exploring(const Log& log, const Focus& focus, std::span<const Row> rarest) {
  const Subset steered = steered_features(log, focus.network);
  std::vector<std::pair<Row, int>> wanted;
  for (const int feature : first_features(log.observed())) {
    const Row rare = rarest[feature];
    if (rare > 0 && (rare <= kUntestedVisits ||
                     (focus.seeking && follows_action(log, focus.network, {feature})))) {
      wanted.emplace_back(rare, feature);
    } else if (contains(steered, feature) &&
               (focus.seeking ||
                !common(focus.network.ancestors({feature}), focus.features).empty())) {
      wanted.emplace_back(kNoVisit, feature);
    }
  }
  std::ranges::sort(wanted);
  std::vector<int> features;
  features.reserve(wanted.size());
  for (const auto& [rare, feature] : wanted) features.push_back(feature);
  return features;
}

// Searches again without the proxy parents that `stand_ins` finds. Others could take their place,
// so the search bars every feature that is neither explored nor an unrefuted parent.
void drop_stand_ins(const Log& log, Focus& focus, const Subset& explored, double work) {
  Network& network = focus.network;
  const Subset refuted = stand_ins(log, network, explored);
  if (refuted.empty()) return;
  const Subset allowed = sorted_ancestors(
      without(joined(network.roots(), explored), refuted),
      [&](int feature) { return without(network.dynamics.at(feature).parents(), refuted); });
  NetworkSearch search(log, network, work / kShallowSearchDivisor, 1);
  search.barred = without(first_features(log.features()), allowed);
  focus.features = search.find_necessary();
  for (const int feature : without(allowed, focus.features)) {
    if (!within(network.dynamics.at(feature).parents(), allowed))
      search.find_single_parents(feature);
  }
}

}  // namespace

bool is_seeking(const NetworkSearch& search, const Network& network) {
  return network.reward_parents().empty() || search.reward_is_rare();
}

Focus refocus(const Log& log, Network network, double work, bool select) {
  require(log.steps() > 0, "there are no steps to search");
  Focus focus{std::move(network)};
  NetworkSearch search(log, focus.network, work, 1);
  focus.features = search.find_necessary();
  if (select) shrink_if_weakly_held(log, focus);
  if (!select) focus.features = search.find_ancestors(first_features(log.features()));
  focus.seeking = is_seeking(search, focus.network);
  focus.fallback = focus.features;
  if (!select || (!focus.seeking && log.has_parts())) return focus;

  const std::vector<Row> rare = rare_counts(log);
  screen_others(log, focus, search, rare);
  const std::vector<int> wanted = worth_exploring(log, focus, rare);
  Subset explored = wanted;
  std::ranges::sort(explored);
  const auto widened = [&] { return focus.network.ancestors(joined(focus.features, explored)); };
  if (!is_small(log, widened())) drop_stand_ins(log, focus, explored, work);

  focus.seeking = is_seeking(search, focus.network);
  focus.fallback = focus.features;
  focus.features = widened();
  if (!focus.seeking) return focus;
  if (!is_small(log, focus.fallback) || !follows_action(log, focus.network, focus.fallback)) {
    focus.fallback = focus.features;
    return focus;
  }
  for (const int feature : wanted) {
    const Subset wider = focus.network.ancestors(joined(focus.fallback, {feature}));
    if (is_small(log, wider)) focus.fallback = wider;
  }
  return focus;
}

}  // namespace fsee
