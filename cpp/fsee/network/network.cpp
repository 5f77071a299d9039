#include "fsee/network/network.hpp"

#include <deque>
#include <ranges>

#include "fsee/base/indexing.hpp"
#include "fsee/data/edges.hpp"
#include "fsee/model/ancestors.hpp"
#include "fsee/network/constants.hpp"
#include "fsee/network/reward_proposals.hpp"

namespace fsee {
namespace {

using namespace network;

void require_ascending(const Subset& set, size_t count) {
  require(std::ranges::is_sorted(set), "a set of features is out of order");
  require_features(set, count);
}

void validate_terms(const std::vector<Subset>& terms, const Log& log) {
  for (const Subset& term : terms) {
    require_ascending(term, log.table().features());
    require(term.size() <= kMaxOrder && cell_count(term, log.table().arities()) <= kMaxArity,
            "a term is too large");
  }
}

Subset features_in(const std::vector<Subset>& terms, const Log& log) {
  return common(columns_of(terms), first_features(log.features()));
}

// Whether the sum found all the table's parents and more, as when the table ran out of rows.
bool finds_more(const RewardSum& sum, const Conditional& table) {
  const Subset parents = features_of(sum.parents);
  return parents.size() > table.parents().size() && within(table.parents(), parents);
}

void validate_conditional(const Conditional& conditional, const Log& log, int classes) {
  validate_terms(conditional.terms, log);
  require_ascending(conditional.columns, log.table().features());
  require_ascending(features_of(conditional.untabled), log.features());
  for (const ActionGroup& group : conditional.groups) {
    require(!group.actions.empty(), "a group has no actions");
    require_ascending(group.actions, log.actions());
    require_ascending(features_of(group.parents), log.features());
    const Subset parents = features_of(group.parents);
    require(conditional.terms.empty()
                ? cell_count(parents, log.arities()) * classes <= kMostTableEntries
                : parents == features_in(conditional.terms, log),
            "a table is too large, or a sum's parents do not match its terms");
  }
  const Subset actions = sorted(concatenated(conditional.groups, &ActionGroup::actions));
  require(actions == first_features(log.actions()), "every action must be in one group");
}

// The action mask's tables share one table's limit, but each may be as large as a reward term.
double most_mask_cells(const Log& log) {
  return std::max(kMostTableEntries / static_cast<double>(log.masks().choices()), kMostTermCells);
}

bool action_predicts_reward(const Log& log) {
  const Levels levels = levels_of(log.total_rewards(), kRareRewardLevels);
  const Partition rows = Partition(levels.outcome()).refined(log.table(), {log.action_column()});
  double usual = 0;
  for (size_t c = 0; c < rows.cells().size(); ++c) {
    Row largest = 0;
    for (Row g = rows.first_group(c); g < rows.cells()[c].end; ++g) {
      largest = std::max(largest, rows.group_size(g));
    }
    usual += largest;
  }
  return usual >= kRareRewardShare * static_cast<double>(log.steps());
}

}  // namespace

std::vector<Link> Network::reward_parents() const {
  return reward_is_sum ? reward_sum.parents : reward_table.links();
}

Subset Network::ancestors(const Subset& roots) const {
  return sorted_ancestors(roots, [&](int feature) {
    require(dynamics.contains(feature), "a feature that matters has no dynamics");
    return dynamics.at(feature).parents();
  });
}

Subset Network::mask_parents() const { return sorted_distinct(features_of(concatenated(masks))); }

Subset Network::roots() const {
  const Subset of_reward = reward_is_sum ? features_of(reward_sum.parents) : reward_table.parents();
  return joined(joined(of_reward, termination.parents()), mask_parents());
}

Subset Network::necessary() const { return ancestors(roots()); }

void Network::validate(const Log& log) const {
  validate_terms(reward_sum.terms, log);
  require(reward_table.terms.empty(), "a reward's table has terms");
  require(!reward_is_sum || features_of(reward_sum.parents) == features_in(reward_sum.terms, log),
          "the reward's parents do not match its terms");
  if (!reward_is_sum || !reward_table.groups.empty()) validate_conditional(reward_table, log, 1);
  if (!termination.groups.empty()) validate_conditional(termination, log, 2);
  require(masks.empty() || masks.size() == log.masks().choices(), "each choice needs its parents");
  for (const auto& links : masks) {
    require_ascending(features_of(links), log.observed());
    require(cell_count(features_of(links), log.arities()) <= most_mask_cells(log),
            "a table is too large");
  }
  for (const auto& [feature, conditional] : dynamics) {
    require_features({feature}, log.features());
    require(conditional.terms.empty(), "a feature's table has terms");
    validate_conditional(conditional, log, log.arities()[feature]);
  }
}

void Network::forget_oversized(const Log& log) {
  const auto exceeds = [&](const Subset& columns, double most) {
    return cell_count(columns, log.table().arities()) > most;
  };
  const auto is_wide = [&](const Subset& term) { return exceeds(term, kMostTermCells); };
  const auto check = [&](Conditional& conditional, int classes) {
    const Subset shared = common(conditional.columns, first_features(log.features()));
    const auto is_large = [&](const ActionGroup& group) {
      const Subset tabled = conditional.terms.empty() ? features_of(group.parents) : Subset();
      return exceeds(joined(shared, tabled), kMostTableEntries / classes);
    };
    if (std::ranges::any_of(conditional.groups, is_large) ||
        std::ranges::any_of(conditional.terms, is_wide))
      conditional = {.groups = {{first_features(log.actions()), {}}}};
  };
  check(reward_table, kFewRewardValues);
  check(termination, 2);
  for (auto& [feature, conditional] : dynamics) check(conditional, log.arities()[feature]);
  if (std::ranges::any_of(reward_sum.terms, is_wide)) reward_sum = {};
  for (std::vector<Link>& links : masks) {
    if (exceeds(features_of(links), most_mask_cells(log))) links.clear();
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
  for (const auto& [feature, saved] : of_dynamics) network.dynamics[feature].set_scratch(saved);
  return network;
}

NetworkSearch::NetworkSearch(const Log& log, Network& network, double work, int threads)
    : log_(log),
      network_(network),
      work_(work),
      threads_(threads),
      reward_is_rare_(action_predicts_reward(log)),
      all_steps_(log.steps_by_action(false)),
      continuing_steps_(log.steps_by_action(true)) {
  network.validate(log);
}

ErrorBudget NetworkSearch::new_feature_budget() const {
  const double decay = static_cast<double>(log_.steps()) / kAlphaDecaySteps;
  return ErrorBudget{kNewFeatureAlpha}
      .split(alpha_divisor)
      .split(std::clamp(decay, 1.0, kMostAlphaDecay));
}

// Features in the model, other features, the predicted feature and the action get separate alphas.
ParentSearch NetworkSearch::parent_search(int classes, int self, double work) const {
  const auto length = static_cast<double>(log_.steps());
  const ErrorBudget of_new = new_feature_budget();
  const ErrorBudget of_needed{
      std::max(kNewFeatureAlpha, kNeededFeatureAlpha / (1 + length / kNeededDecaySteps))};
  ParentSearch search{
      .candidates = without(first_features(log_.table().features()), without(barred, {self})),
      .budget = of_new,
      .work = limit(work).work,
      .max_order = limit(work).order,
      .max_cells = kMostTableEntries / classes,
      .threads = threads_};
  search.bars.assign(log_.observed(), of_new.bar(log_.observed()));
  search.bars.resize(log_.table().features(),
                     ErrorBudget{kNeededFeatureAlpha}.bar(log_.masks().choices()));
  for (const int f : needed_) {
    if (f < log_.observed()) search.bars[f] = of_needed.bar(needed_.size());
  }
  if (self >= 0) search.bars[self] = of_needed.bar(1);
  return search;
}

Conditional NetworkSearch::search_table(Outcome outcome, const std::vector<std::vector<Row>>& steps,
                                        Conditional before, int self, double work) const {
  const ParentSearch search = parent_search(outcome.classes, self, work);
  before.columns = common(before.columns, search.candidates);
  for (ActionGroup& group : before.groups) {
    std::erase_if(group.parents,
                  [&](const Link& link) { return !contains(search.candidates, link.feature); });
  }
  return find_conditional(log_, outcome, steps, before, search,
                          self >= 0 ? clause_seed : std::nullopt);
}

void NetworkSearch::find_masks() {
  const Masks& masks = log_.masks();
  const auto forbids = [](const Mask& mask) { return std::ranges::min(mask) == 0; };
  if (std::ranges::none_of(masks.patterns(), forbids)) return;
  const auto has_mask = [&](Row step) { return !masks.at(step).empty(); };
  const std::vector<Row> rows = filtered(numbers_below<Row>(log_.steps()), has_mask);
  const auto choices = static_cast<double>(masks.choices());
  ParentSearch search = parent_search(2, -1, work_ * kTableShare / choices);
  search.candidates = common(search.candidates, first_features(log_.observed()));
  search.max_cells = most_mask_cells(log_);
  network_.masks.resize(masks.choices());
  std::vector<Code> allowed(log_.steps());
  for (size_t choice = 0; choice < masks.choices(); ++choice) {
    for (const Row step : rows) allowed[step] = masks.at(step)[choice];
    const Subset start = common(features_of(network_.masks[choice]), search.candidates);
    network_.masks[choice] =
        find_parents(log_.table(), {{allowed, 2}, rows}, start, search).parents;
  }
}

void NetworkSearch::find_reward() {
  network_.reward_sum = find_reward_sum(log_, log_.total_rewards(), network_.reward_sum.terms,
                                        reward_is_rare_ ? Targets::kRareRewards : Targets::kRewards,
                                        limit(work_ * kRewardSumShare), threads_, barred);
  network_.reward_is_sum = true;
  if (network_.reward_sum.exact) return;
  const Levels levels = levels_of(log_.total_rewards(), kFewRewardValues);
  if (!levels.distinct) return;
  needed_ = network_.termination.parents();
  network_.reward_table =
      search_table(levels.outcome(), all_steps_, network_.reward_table, -1, work_ * kTableShare);
  network_.reward_is_sum = finds_more(network_.reward_sum, network_.reward_table);
}

// Fits termination as one table, or as a sum of tables if that is exact or finds more parents. An
// episode may end in too many ways for one table, such as by a collision in any of many places.
void NetworkSearch::find_termination() {
  Conditional& found = network_.termination;
  const std::vector<Subset> terms = found.terms;
  if (!terms.empty()) found.groups.clear();
  found = search_table(log_.terminated(), all_steps_, found, -1, work_ * kTableShare);
  if (found.explained == 1 || found.parents().empty()) return;
  const std::vector<double> ended(log_.terminated().codes.begin(), log_.terminated().codes.end());
  const RewardSum sum = find_reward_sum(log_, ended, terms, Targets::kFlags,
                                        limit(work_ * kRewardSumShare), threads_, barred);
  // Unlike for the reward, the sum may lack a parent of the table: a cause may be too rare for it.
  if (!sum.exact && sum.parents.size() <= found.parents().size()) return;
  if (sum.exact) found.explained = 1;
  found.groups = {{first_features(log_.actions()), sum.parents}};
  found.terms = sum.terms;
  found.too_large = false;
}

Subset NetworkSearch::find_necessary() {
  if (log_.ever_terminated()) find_termination();
  find_reward();
  find_masks();
  needed_.clear();
  return find_ancestors(network_.roots());
}

Subset NetworkSearch::find_ancestors(const Subset& roots) {
  std::deque<int> queue;
  const auto need = [&](const Subset& features) {
    for (const int feature : without(features, needed_)) queue.push_back(feature);
    needed_ = joined(needed_, features);
  };
  for (need(roots); !queue.empty(); queue.pop_front()) {
    const int feature = queue.front();
    Conditional& found = network_.dynamics[feature];
    const double share =
        (found.parents().empty() ? 1 : kExplainedShare) / static_cast<double>(needed_.size());
    found = search_table(log_.next(feature), continuing_steps_, found, feature, work_ * share);
    need(found.parents());
  }
  return network_.ancestors(roots);
}

void NetworkSearch::find_single_parents(int feature) {
  Conditional& found = network_.dynamics[feature];
  // Start from both: a bit that the action flips depends on neither its value nor the action alone.
  if (found.columns.empty()) found.columns = {feature, log_.action_column()};
  found = search_table(log_.next(feature), continuing_steps_, found, feature, 0);
}

}  // namespace fsee
