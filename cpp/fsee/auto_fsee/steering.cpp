#include "fsee/auto_fsee/steering.hpp"

#include "fsee/auto_fsee/constants.hpp"
#include "fsee/base/indexing.hpp"
#include "fsee/model/ancestors.hpp"
#include "fsee/network/constants.hpp"
#include "fsee/plan/constants.hpp"
#include "fsee/search/constants.hpp"

namespace fsee {
namespace {

using namespace auto_fsee;

bool reads_action(const Log& log, const Conditional& conditional) {
  const Subset parents = conditional.parents();
  return conditional.groups.size() > 1 || (!parents.empty() && parents.back() >= log.observed());
}

// A count table's description length in nats: its log loss, plus one for each parameter.
double code_length(const Partition& table) {
  return nats(table.loss()) + static_cast<double>(table.groups().size() - table.cells().size());
}

// Whether `feature`'s parents predict it far better than its last value. `steps` is by action.
bool saves_much(const Log& log, int feature, const Conditional& conditional,
                const std::vector<std::vector<Row>>& steps, std::span<const Row> all_steps) {
  const Partition all(log.next(feature), all_steps);
  double with_parents = 0;
  for (const auto& [actions, parents] : conditional.groups) {
    const Partition rows(log.next(feature), steps_of(steps, actions));
    with_parents += code_length(rows.refined(log.table(), features_of(parents)));
  }
  return with_parents < (1 - kSteeredShare) * code_length(all.refined(log.table(), {feature}));
}

// The reward's residual variance about the means of the cells.
double reward_variance(const Log& log, const Partition& cells) {
  double squares = 0;
  for (size_t group = 0; group < cells.groups().size(); ++group) {
    double mean = 0;
    for (const Row r : cells.rows_of(group))
      mean += log.total_rewards()[r] / cells.group_size(group);
    for (const Row r : cells.rows_of(group)) squares += std::pow(log.total_rewards()[r] - mean, 2);
  }
  return squares / std::max(static_cast<double>(log.steps() - cells.groups().size()), 1.0);
}

struct Verdicts {
  Subset held, refuted;

  void add(int parent, bool holds) {
    Subset& side = holds ? held : refuted;
    side = joined(side, {parent});
  }
};

void judge_reward(const Log& log, const Network& network, const Subset& strata,
                  Verdicts& verdicts) {
  const std::vector<Code> alike(log.steps());
  const Partition all({alike, 1});
  const Partition given = all.refined(log.table(), strata);
  const double total = reward_variance(log, all);
  const double left = reward_variance(log, given);
  const bool nearly_explained = left <= kUntoldRewardShare * total;
  for (const Link& link : network.reward_parents()) {
    if (contains(strata, link.feature)) continue;
    const double gain = left - reward_variance(log, given.refined(log.table(), {link.feature}));
    verdicts.add(link.feature, !nearly_explained || gain >= search::kFaintShare * total ||
                                   (network.reward_is_sum && network.reward_sum.exact && left > 0));
  }
}

void judge_table(const Log& log, const Partition& rows, const Subset& parents, const Subset& strata,
                 Verdicts& verdicts) {
  const Subset doubted = without(parents, strata);
  if (doubted.empty()) return;
  Partition given = rows.given(log.table(), strata);
  given.drop_pure_cells();
  for (const int parent : doubted) {
    const Partition given_others = given.given(log.table(), without(doubted, {parent}));
    verdicts.add(parent, !given.rows().empty() &&
                             significance(log.table(), given_others, {parent}).log_p <=
                                 std::log(network::kNewFeatureAlpha / network::kMostAlphaDecay));
  }
}

}  // namespace

std::vector<Row> rare_counts(const Log& log) {
  const auto steps = static_cast<double>(log.steps());
  const double enough = kRareVisits * std::sqrt(steps * log.actions());
  std::vector<Row> rare(log.features());
  for (int feature = 0; feature < log.features(); ++feature) {
    std::vector<Row> counts(log.arities()[feature]);
    for (const Code value : log.next(feature).codes) ++counts[value];
    std::erase(counts, 0);
    const Row rarest = std::ranges::min(counts);
    const double even = steps / static_cast<double>(counts.size());
    if (rarest < std::min(kRareValueShare * even, enough)) rare[feature] = rarest;
  }
  return rare;
}

bool follows_action(const Log& log, const Network& network, const Subset& features) {
  return std::ranges::any_of(network.ancestors(features), [&](int ancestor) {
    return reads_action(log, network.dynamics.at(ancestor));
  });
}

Subset movable_features(const Log& log, const Network& network, const Subset& features) {
  const std::vector<Row> rare = rare_counts(log);
  return filtered(first_features(log.observed()), [&](int f) {
    if (!contains(features, f)) return rare[f] > 0 && rare[f] <= kUntestedVisits;
    return rare[f] > 0 || follows_action(log, network, {f});
  });
}

Subset steered_features(const Log& log, const Network& network) {
  const auto steps = log.steps_by_action(true);
  const std::vector<Row> all_steps = steps_of(steps, first_features(log.actions()));
  Subset steered;
  Subset waiting = first_features(log.observed());
  for (bool grown = true; grown;) {
    grown = false;
    for (const int feature : Subset(waiting)) {
      const Conditional& conditional = network.dynamics.at(feature);
      if (!reads_action(log, conditional) && common(conditional.parents(), steered).empty())
        continue;
      std::erase(waiting, feature);
      if (!saves_much(log, feature, conditional, steps, all_steps)) continue;
      steered = joined(steered, {feature});
      grown = true;
    }
  }
  return steered;
}

Subset stand_ins(const Log& log, const Network& network, const Subset& steered) {
  const Partition states = Partition(log.terminated()).refined(log.table(), steered);
  const bool repeats = static_cast<double>(states.cells().size()) <=
                       kMostStrataShare * static_cast<double>(log.steps());
  if (steered.empty() || log.has_parts() || !repeats) return {};

  const Subset strata = joined(steered, {log.action_column()});
  const auto continuing = steps_of(log.steps_by_action(true), first_features(log.actions()));
  Verdicts verdicts{.held = network.mask_parents()};
  judge_reward(log, network, strata, verdicts);
  if (network.termination.terms.empty()) {
    judge_table(log, Partition(log.terminated()), network.termination.parents(), strata, verdicts);
  } else {  // a sum of tables can hold every true parent, so its parents are not proxies
    verdicts.held = joined(verdicts.held, network.termination.parents());
  }
  for (const int feature : steered) {
    judge_table(log, Partition(log.next(feature), continuing),
                network.dynamics.at(feature).parents(), strata, verdicts);
  }
  const Subset needed = sorted_ancestors(without(verdicts.held, steered), [&](int feature) {
    return without(network.dynamics.at(feature).parents(), steered);
  });
  return without(verdicts.refuted, needed);
}

}  // namespace fsee
