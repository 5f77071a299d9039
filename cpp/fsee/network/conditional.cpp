#include "fsee/network/conditional.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/network/constants.hpp"
#include "fsee/search/clause_parents.hpp"

namespace fsee {
namespace {

using Actions = std::vector<int>;
using Steps = std::vector<std::vector<Row>>;

// Splits the actions as the parent `columns` do, then merges those that no test can tell apart.
std::vector<Actions> group_actions(const Log& log, Outcome outcome, const Steps& steps,
                                   const Subset& columns, double bar) {
  const Subset of_action = without(columns, first_features(log.features()));
  const Subset of_state = without(columns, of_action);
  const bool all_apart = contains(of_action, log.action_column());
  const Actions busiest_first =
      highest_by(first_features(log.actions()), [&](int action) { return steps[action].size(); });

  std::vector<Actions> groups;
  Actions rest;
  for (const int action : busiest_first) {
    if (!all_apart && !contains(of_action, log.action_column() + 1 + action)) {
      rest.push_back(action);
      continue;
    }
    const auto last = groups.begin() + std::min(network::kMostGroupsTried, std::ssize(groups));
    const auto alike = std::find_if(groups.begin(), last, [&](Actions together) {
      together.push_back(action);
      const Partition rows =
          Partition(outcome, steps_of(steps, together)).given(log.table(), of_state);
      return !refute(log.table(), rows, {log.action_column()}, {.bar = bar});
    });
    (alike == last ? groups.emplace_back() : *alike).push_back(action);
  }
  if (!rest.empty()) groups.push_back(rest);
  return sorted(mapped(groups, sorted<int>));
}

// A table too sparse to test more parents may hold proxies for parents that it lacks. So the
// `verified` parents, from Tsetlin clauses, replace the table's if they are at least as many.
void overrule(Conditional& found, std::vector<Link> verified, int features) {
  std::erase_if(verified, [&](const Link& link) { return link.feature >= features; });
  if (verified.size() < found.parents().size()) return;
  const Subset sure = features_of(verified);
  for (ActionGroup& group : found.groups) {
    std::erase_if(group.parents, [&](const Link& link) { return !contains(sure, link.feature); });
  }
  const Subset tabled = found.parents();
  std::erase_if(verified, [&](const Link& link) { return contains(tabled, link.feature); });
  for (Link& link : verified) link.given.clear();  // `given` may hold the action's column
  found.untabled = std::move(verified);
  found.too_large = !found.untabled.empty();
}

}  // namespace

Subset Conditional::parents() const { return sorted_distinct(features_of(links())); }

std::vector<Link> Conditional::links() const {
  std::vector<Link> all = concatenated(groups, &ActionGroup::parents);
  all.insert(all.end(), untabled.begin(), untabled.end());
  return all;
}

void Conditional::set_scratch(const Scratch& scratch) {
  std::tie(columns, explained, order, too_large, steps) = scratch;
  require(std::isfinite(explained) && order >= 0 && order <= kMaxOrder && steps <= kMaxRows,
          "a search's scratch is out of range");
}

std::vector<Row> steps_of(const Steps& by_action, const Subset& actions) {
  return concatenated(actions, [&](int action) { return std::span(by_action[action]); });
}

Conditional find_conditional(const Log& log, Outcome outcome, const Steps& steps,
                             const Conditional& before, ParentSearch search,
                             std::optional<std::uint64_t> clause_seed) {
  const Table& table = log.table();
  const Partition all(outcome, steps_of(steps, first_features(log.actions())));
  ParentSet found = find_parents(table, all, before.columns, search);
  Conditional result{
      .columns = features_of(found.parents), .order = kMaxOrder, .steps = log.steps()};

  const Subset state = first_features(log.features());
  const Subset shared = common(result.columns, state);
  const auto groups =
      group_actions(log, outcome, steps, result.columns, search.bars[log.action_column()]);
  search.candidates = common(search.candidates, state);
  search.work /= static_cast<double>(groups.size());
  for (const int feature : without(search.candidates, shared)) {
    search.bars[feature] -= std::log(groups.size());  // Bonferroni over the action groups
  }
  Loss loss = 0;
  std::optional<std::vector<Link>> verified;  // parents found by Tsetlin clauses, actions pooled
  for (const Actions& actions : groups) {
    const Partition rows(outcome, steps_of(steps, actions));
    if (shared != result.columns) {
      Subset start = shared;
      for (const ActionGroup& old : before.groups) {
        if (contains(old.actions, actions[0])) start = joined(start, features_of(old.parents));
      }
      if (cell_count(start, table.arities()) > search.max_cells) start = shared;
      found = find_parents(table, rows, start, search);
    }
    loss += rows.refined(table, features_of(found.parents)).loss();
    if (!found.exact) result.order = std::min(result.order, found.order);
    result.too_large |= found.too_large || (found.short_of_rows && found.order == 1 &&
                                            found.parents.size() >= network::kManyParents);
    result.groups.push_back({actions, found.parents});
    if (!clause_seed || verified) continue;
    verified = fall_back_on_clauses(table, rows, found,
                                    {.outcome = outcome,
                                     .rows = all.rows(),
                                     .candidates = first_features(log.action_column() + 1),
                                     .budget = {network::kNewFeatureAlpha},
                                     .seed = *clause_seed,
                                     .threads = search.threads,
                                     .only_for_contexts = !result.too_large});
  }
  if (verified) overrule(result, std::move(*verified), log.features());
  result.explained = all.loss() > 0 ? 1 - nats(loss) / nats(all.loss()) : 0;
  return result;
}

}  // namespace fsee
