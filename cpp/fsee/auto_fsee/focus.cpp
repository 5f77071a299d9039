#include "fsee/auto_fsee/focus.hpp"

#include "fsee/auto_fsee/constants.hpp"
#include "fsee/auto_fsee/steering.hpp"
#include "fsee/base/indexing.hpp"
#include "fsee/base/random.hpp"
#include "fsee/count/cell_counts.hpp"
#include "fsee/model/ancestors.hpp"
#include "fsee/plan/constants.hpp"

namespace fsee {
namespace {

using namespace auto_fsee;

bool is_small(const Log& log, const Subset& features) {
  return cell_count(features, log.arities()) * log.actions() <= kMaxFocusPairs;
}

// The ancestors of the reward, termination and masks through links with a log p of at most `bar`.
// The parents in a sum of tables always count, since the BIC chose them and not a test.
Subset firmly_necessary(const Network& network, double bar) {
  const auto firm_parents = [&](const Conditional& conditional) {
    Subset parents;
    for (const ActionGroup& group : conditional.groups) {
      for (const Link& link : group.parents) {
        if (link.log_p <= bar || !conditional.terms.empty())
          parents = joined(parents, {link.feature});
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

// Seeks parents, singly, of unplanned features that are overdue, predictable or have a rare value.
void screen_others(const Log& log, Focus& focus, NetworkSearch& search, std::span<const Row> rare) {
  for (const int feature : without(first_features(log.features()), focus.features)) {
    const Conditional& known = focus.network.dynamics[feature];
    const bool stale =
        static_cast<double>(log.steps()) >= kDeepSearchGrowth * static_cast<double>(known.steps);
    if (stale || known.explained >= kSteeredShare || rare[feature] > 0)
      search.find_single_parents(feature);
  }
}

// The features to explore: those with a barely visited value, and controllable descendants of a
// planned feature, which may turn out to affect it. If the reward is rare or unexplained: any
// controllable feature that is its own parent, and any with a rare value that actions may reach.
// Rarest first, then in random order. Those that are not their own parent only echo others, so they
// come last.
std::vector<int> worth_exploring(const Log& log, const Focus& focus, std::span<const Row> rarest,
                                 int explorable) {
  const Subset steered = steered_features(log, focus.network);
  const auto has_memory = [&](int feature) {
    return contains(focus.network.dynamics.at(feature).parents(), feature);
  };
  std::vector<int> rare;
  std::vector<int> others;
  for (const int feature : first_features(explorable)) {
    const Row visits = rarest[feature];
    if (visits > 0 && (visits <= kUntestedVisits ||
                       (focus.seeking && follows_action(log, focus.network, {feature})))) {
      rare.push_back(feature);
    } else if (contains(steered, feature) &&
               (focus.seeking
                    ? has_memory(feature)
                    : !common(focus.network.ancestors({feature}), focus.features).empty())) {
      others.push_back(feature);
    }
  }
  std::ranges::stable_sort(rare, {}, [&](int feature) { return rarest[feature]; });
  Random(log.steps()).shuffle(std::span(others));
  std::vector<int> wanted = concatenated(std::array{rare, others});
  std::ranges::stable_partition(wanted, has_memory);
  return wanted;
}

// The `wanted` features that, added in turn with their ancestors, keep the joint states seen few
// enough to try every action in each. A feature that adds no joint state is always kept. So is a
// flag whose `rare` value is too new to judge, since it may mark a stage on the way to a reward.
std::vector<int> coverable(const Log& log, const Focus& focus, const std::vector<int>& wanted,
                           std::span<const Row> rare) {
  const double room =
      (kCoverablePairs + kCoverablePairsAStep * static_cast<double>(log.steps())) / log.actions();
  Subset covered = focus.features;
  Partition states = Partition(log.terminated()).refined(log.table(), covered);
  return filtered(wanted, [&](int feature) {
    const Subset added = without(focus.network.ancestors({feature}), covered);
    const auto is_rare_flag = [&](int f) {
      return log.arities()[f] == 2 && rare[f] > 0 && rare[f] <= kUntestedVisits;
    };
    if (std::ranges::all_of(added, is_rare_flag)) return true;
    Partition finer = states.refined(log.table(), added);
    if (static_cast<double>(finer.cells().size()) > std::max<double>(room, states.cells().size()))
      return false;
    states = std::move(finer);
    covered = joined(covered, added);
    return true;
  });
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

Focus refocus(const Log& log, Network network, double work, bool select, int explorable) {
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
  std::vector<int> wanted = worth_exploring(log, focus, rare, std::min(explorable, log.observed()));
  const auto widened = [&] {
    return focus.network.ancestors(joined(focus.features, sorted(wanted)));
  };
  if (!is_small(log, widened())) drop_stand_ins(log, focus, sorted(wanted), work);

  focus.seeking = is_seeking(search, focus.network);
  focus.fallback = focus.features;
  if (focus.seeking) wanted = coverable(log, focus, wanted, rare);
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
