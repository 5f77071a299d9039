#include "fsee/search/network.hpp"

#include <deque>
#include <ranges>

#include "fsee/base/indexing.hpp"
#include "fsee/data/edges.hpp"

namespace fsee {
namespace {

constexpr double kMostEntries = 1 << 22;  // of one table

void require_ascending(const Subset& set, size_t count) {
  require(std::ranges::is_sorted(set), "a set of features is out of order");
  require_features(set, count);
}

void validate_conditional(const Conditional& conditional, const Log& log, int classes) {
  require_ascending(conditional.columns, log.table().features());
  require_ascending(features_of(conditional.untabled), log.features());
  std::vector<int> actions;
  for (const ActionGroup& group : conditional.groups) {
    require(!group.actions.empty(), "a group has no actions");
    require_ascending(group.actions, log.actions());
    require_ascending(features_of(group.parents), log.features());
    require(cell_count(features_of(group.parents), log.arities()) * classes <= kMostEntries,
            "a table is too large");
    actions.insert(actions.end(), group.actions.begin(), group.actions.end());
  }
  std::ranges::sort(actions);
  require(actions == first_features(log.actions()), "every action must be in one group");
}

}  // namespace

std::vector<Link> Network::reward_parents() const {
  if (reward_is_sum) return reward_sum.parents;
  std::vector<Link> all;
  for (const ActionGroup& group : reward_table.groups) {
    all.insert(all.end(), group.parents.begin(), group.parents.end());
  }
  return all;
}

Subset Network::ancestors(Subset roots) const {
  for (Subset done; done != roots;) {
    const Subset fresh = without(roots, done);
    done = roots;
    for (const int feature : fresh) roots = joined(roots, dynamics.at(feature).parents());
  }
  return roots;
}

Subset Network::necessary() const {
  const Subset of_reward = reward_is_sum ? features_of(reward_sum.parents) : reward_table.parents();
  return ancestors(joined(of_reward, termination.parents()));
}

void Network::validate(const Log& log) const {
  Subset columns;
  for (const Subset& term : reward_sum.terms) {
    require_ascending(term, log.table().features());
    require(term.size() <= kMaxOrder && cell_count(term, log.table().arities()) <= kMaxArity,
            "a reward term is too large");
    columns = joined(columns, term);
  }
  require(!reward_is_sum ||
              features_of(reward_sum.parents) == common(columns, first_features(log.features())),
          "the reward's parents do not match its terms");
  if (!reward_is_sum || !reward_table.groups.empty()) validate_conditional(reward_table, log, 1);
  if (!termination.groups.empty()) validate_conditional(termination, log, 2);
  for (const auto& [feature, conditional] : dynamics) {
    require_features({feature}, log.features());
    validate_conditional(conditional, log, log.arities()[feature]);
  }
}

Network::Scratch Network::scratch() const {
  Scratch scratch{{}, {}, reward_table.scratch(), termination.scratch(), {}};
  auto& [terms, groups, of_reward, of_termination, of_dynamics] = scratch;
  if (reward_is_sum) {
    for (const ActionGroup& group : reward_table.groups) {
      groups.emplace_back(group.actions, features_of(group.parents));
    }
  } else {
    terms = reward_sum.terms;
  }
  for (const auto& [feature, found] : dynamics) of_dynamics.emplace_back(feature, found.scratch());
  return scratch;
}

Network Network::with_scratch(const Scratch& scratch) const {
  const auto& [terms, groups, of_reward, of_termination, of_dynamics] = scratch;
  require((reward_is_sum ? terms.empty() : groups.empty()) &&
              std::ranges::equal(of_dynamics | std::views::keys, dynamics | std::views::keys),
          "the scratch is that of another network");
  Network network = *this;
  if (reward_is_sum) {
    network.reward_table = {};
    for (const auto& [actions, parents] : groups) {
      ActionGroup& group = network.reward_table.groups.emplace_back(ActionGroup{actions, {}});
      for (const int parent : parents) group.parents.push_back({.feature = parent});
    }
  } else {
    network.reward_sum = {.terms = terms};
  }
  network.reward_table.set_scratch(of_reward);
  network.termination.set_scratch(of_termination);
  for (const auto& [feature, own] : of_dynamics) network.dynamics[feature].set_scratch(own);
  return network;
}

NetworkSearch::NetworkSearch(const Log& log, Network& network, double work, int threads)
    : log_(log),
      network_(network),
      work_(work),
      threads_(threads),
      all_steps_(log.steps_by_action(false)),
      continuing_steps_(log.steps_by_action(true)) {
  network.validate(log);
}

// A false parent from outside drags all its own ancestors into the plan, so it faces a high bar. A
// feature that is needed anyway, the feature's own past and the action cost little.
Conditional NetworkSearch::search(Outcome outcome, const std::vector<std::vector<Row>>& steps,
                                  const Conditional& before, int self, double work) const {
  constexpr double kStranger = 0.001;
  constexpr double kFamiliar = 0.02;
  // Each search is one more chance of a fluke, while with more data a real parent clears any bar.
  const auto length = static_cast<double>(log_.steps());
  const double stranger = kStranger / suspicion / std::clamp(length / 500, 1.0, 10.0);
  ParentSearch search{.candidates = first_features(log_.table().features()),
                      .alpha = stranger,
                      .work = work,
                      .max_cells = kMostEntries / outcome.classes,
                      .threads = threads_};
  search.bars.assign(log_.features(), std::log(stranger / log_.features()));
  search.bars.resize(search.candidates.size(), std::log(kFamiliar / log_.actions()));

  const double familiar = std::max(kStranger, kFamiliar / (1 + length / 100));
  for (const int f : known_) {
    search.bars[f] = std::log(familiar / static_cast<double>(known_.size()));
  }
  if (self >= 0) search.bars[self] = std::log(familiar);
  return find_conditional(log_, outcome, steps, before, search);
}

void NetworkSearch::find_reward() {
  constexpr int kFewValues = 8;
  const Levels levels = levels_of(log_.total_rewards(), kFewValues);
  network_.reward_sum = find_reward_sum(log_, network_.reward_sum.terms, work_ / 4, threads_);
  network_.reward_is_sum = true;
  if (network_.reward_sum.exact || !levels.distinct) return;
  known_ = network_.termination.parents();
  network_.reward_table =
      search(levels.outcome(), all_steps_, network_.reward_table, -1, work_ / 2);
  const Subset of_table = network_.reward_table.parents();
  const Subset of_sum = features_of(network_.reward_sum.parents);
  network_.reward_is_sum = of_sum.size() > of_table.size() && within(of_table, of_sum);
}

Subset NetworkSearch::find_necessary() {
  if (log_.ever_terminated()) {
    network_.termination =
        search(log_.terminated(), all_steps_, network_.termination, -1, work_ / 2);
  }
  find_reward();
  known_.clear();
  Subset roots = network_.termination.parents();
  for (const Link& parent : network_.reward_parents()) roots = joined(roots, {parent.feature});
  return find_ancestors(roots);
}

Subset NetworkSearch::find_ancestors(const Subset& roots) {
  std::deque<int> queue;
  const auto need = [&](const Subset& features) {
    for (const int feature : without(features, known_)) queue.push_back(feature);
    known_ = joined(known_, features);
  };
  for (need(roots); !queue.empty(); queue.pop_front()) {
    const int feature = queue.front();
    Conditional& found = network_.dynamics[feature];
    // Interactions are likeliest where nothing simpler has been found.
    const double share = (found.parents().empty() ? 1 : 0.125) / static_cast<double>(known_.size());
    found = search(log_.next(feature), continuing_steps_, found, feature, work_ * share);
    if (review) review(feature, found);
    need(found.parents());
  }
  return network_.ancestors(roots);
}

void NetworkSearch::glance_at(int feature) {
  Conditional& found = network_.dynamics[feature];
  found = search(log_.next(feature), continuing_steps_, found, feature, 0);
}

}  // namespace fsee
