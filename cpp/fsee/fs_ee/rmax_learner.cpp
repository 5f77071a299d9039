#include "fsee/fs_ee/rmax_learner.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/fs_ee/constants.hpp"
#include "fsee/model/ancestors.hpp"

namespace fsee {
namespace {

std::vector<double> state_values(std::span<const double> q, size_t actions) {
  const auto first = q.first(q.size() / actions);
  std::vector<double> values(first.begin(), first.end());
  for (size_t i = values.size(); i < q.size(); ++i) {
    double& value = values[i % values.size()];
    value = std::max(value, q[i]);
  }
  return values;
}

}  // namespace

RMaxLearner::RMaxLearner(const Log& log, Row m, double epsilon, double r_max, double discount,
                         double alpha)
    : log_(log), settings_{m, epsilon, r_max}, discount_(discount), alpha_(alpha) {}

void RMaxLearner::catch_up() {
  for (; learned_ < log_.steps(); ++learned_) {
    for (int k = 0; k < log_.reward_factors(); ++k)
      lowest_reward_ = std::min(lowest_reward_, log_.rewards(k)[learned_]);
  }
  for (const auto& dbn : dbns_) {
    if (dbn->catch_up()) changed_at_ = log_.steps();
  }
}

void RMaxLearner::add_dbn(size_t k) {
  dbns_.insert(dbns_.begin(),
               std::make_unique<DbnLearner>(log_, Candidates{k}, settings_, dbns_.empty()));
  refocus(parent_sets(first_features(log_.features()), std::nullopt));
}

bool RMaxLearner::use(Candidates candidates) {
  try {
    auto dbn = std::make_unique<DbnLearner>(log_, std::move(candidates), settings_, true);
    dbns_.clear();
    dbns_.push_back(std::move(dbn));
  } catch (const OverBudget& refusal) {
    refusal_ = dbns_.empty() ? refusal.what() : "";
    return false;
  }
  refocus(parent_sets(first_features(log_.features()), std::nullopt));
  return true;
}

bool RMaxLearner::use_all_sets(size_t k) { return use({k}); }

bool RMaxLearner::use_parents(const std::vector<Subset>& parents) { return use({0, parents}); }

bool RMaxLearner::use_shown_parents() {
  const Subset all = first_features(log_.features());
  const auto sets = parent_sets(all, std::nullopt);
  return use_parents(mapped(first_features(outputs_of(log_)),
                            [&](int output) { return features_of(sets->parents(output, all)); }));
}

std::shared_ptr<const ParentSets> RMaxLearner::parent_sets(
    const Subset& features, std::optional<SupersetSettings> test) const {
  require(!dbns_.empty(), "there is no DBN yet");
  return std::make_shared<ParentSets>(log_, dbns_[0]->candidates(), features, test, alpha_);
}

void RMaxLearner::superset_test(const Subset& features, const SupersetSettings& settings) {
  const auto sets = parent_sets(features, settings);
  dbns_[0]->set_tested(sets);
  refocus(sets);
}

const ParentSets& RMaxLearner::tested() const {
  require(!dbns_.empty() && dbns_[0]->tested() != nullptr, "there has been no superset test");
  return *dbns_[0]->tested();
}

std::optional<Refutation> RMaxLearner::refutation(int feature) const {
  return tested().refutation(feature);
}

Subset RMaxLearner::worth_exploring() const {
  const Subset all = first_features(log_.features());
  const size_t k = std::max<size_t>(dbns_.size(), 1);
  const ParentSets sets(log_, {k}, all, std::nullopt, alpha_);
  return focus_among(log_, sets, all, {.turn = for_reward_.next_turn}).features;
}

Subset RMaxLearner::survivors(Subset features, const Subset& explored) const {
  const ParentSets& sets = tested();
  while (true) {
    const Subset refuted =
        filtered(joined(common(explored, features), focus(features, {}, kMaxFeatures).features),
                 [&](int feature) { return !sets.learnable(feature, features); });
    if (refuted.empty()) return features;
    features = without(features, refuted);
  }
}

Graph RMaxLearner::graph(const Subset& within, const Subset& also) const {
  if (!dbns_.empty() && dbns_[0]->tested() != nullptr) return tested().graph(within, also);
  return parent_sets(within, std::nullopt)->graph(within, also);
}

void RMaxLearner::refocus(std::shared_ptr<const ParentSets> sets) {
  shown_ = std::move(sets);
  refocus_at_ = log_.steps() + std::max(fs_ee::kStepsARefocus, log_.steps() / fs_ee::kRefocus);
  turn_ = for_reward_.next_turn;
  focused_ = false;
  changed_at_ = log_.steps();
}

PlanFocus RMaxLearner::focus(const Subset& features, const Subset& goal, size_t most) const {
  const auto& [k, given] = dbns_.back()->candidates();
  if (given.empty()) return focus_among(log_, *shown_, features, {goal, turn_, k, most});
  if (features.size() <= fs_ee::kFewFeatures) return {features};
  const auto of_goal = concatenated(std::span(given).subspan(termination_output(log_)));
  return {sorted_ancestors(of_goal, [&](int feature) { return given[feature]; })};
}

// Every output's experts read the features in focus for the reward. Targets change often, so a
// feature that only a target leads to adds just itself and its parents, and keeps its experts.
DbnLearner::Pools RMaxLearner::pools() const {
  const Subset& shared = for_reward_.features;
  DbnLearner::Pools pools;
  for (int output = termination_output(log_); output < outputs_of(log_); ++output)
    pools[output] = shared;
  for (const int feature : shared) pools[feature] = shared;
  if (shared == features_) return pools;
  for (const int feature : for_target_.features) {
    pools[feature] =
        joined(joined(shared, {feature}), features_of(shown_->parents(feature, features_)));
  }
  return pools;
}

void RMaxLearner::aim(const Subset& features, const std::optional<ExplorationTarget>& target) {
  require_features(features, log_.features());
  if (dbns_.empty()) return;
  if (log_.steps() >= refocus_at_ && for_reward_.features != features_)
    refocus(parent_sets(first_features(log_.features()), std::nullopt));
  const bool is_new = !focused_ || features != features_;
  const auto goal_of = [](const auto& aimed) { return aimed ? aimed->features : Subset{}; };
  const bool has_moved = goal_of(target) != goal_of(target_);
  features_ = features;
  target_ = target;
  if (!is_new && !has_moved) return;
  // The DBN of the smallest parent sets must fit in memory, and the others serve if they do.
  for (size_t most = kMaxFeatures;; most = for_reward_.features.size() - 1) {
    if (is_new || most < kMaxFeatures) for_reward_ = focus(features, {}, most);
    for_target_ = target ? focus(features, target->features, most) : PlanFocus{};
    if (dbns_.back()->cover(pools(), is_new) || for_reward_.features.size() <= 1) break;
  }
  for (size_t i = 0; i + 1 < dbns_.size(); ++i) dbns_[i]->cover(pools(), is_new);
  focused_ = true;
}

// Whether to replan: later for more states, and later still if no cell has become known since.
bool RMaxLearner::is_due(const DatedPlan& plan) const {
  const size_t refresh = log_.steps() / fs_ee::kRefresh;
  const size_t states = plan.q.size() / log_.actions();
  const size_t wait = states > 0 ? states / fs_ee::kStatesAStep : refresh;
  return log_.steps() > plan.made_at + wait + (changed_at_ > plan.made_at ? 0 : refresh);
}

const RMaxLearner::DatedPlan& RMaxLearner::current_plan(bool explore, bool trust_refuted) {
  const auto target = explore ? target_ : std::nullopt;
  Subset features = (target ? for_target_ : for_reward_).features;
  DatedPlan plan{{std::ssize(dbns_), target ? static_cast<std::int64_t>(target->number) : -1},
                 log_.steps()};
  plan.goal.insert(plan.goal.end(), features.begin(), features.end());
  std::vector<double> warm;
  if (const auto last = plans_.find(explore);
      last != plans_.end() && last->second.goal == plan.goal) {
    if (!is_due(last->second)) return last->second;
    warm = state_values(last->second.q, log_.actions());
  }
  const double r_max = settings_.reward_scale;
  const RMaxSettings settings{.r_max = r_max,
                              .unknown_reward = explore ? r_max : lowest_reward_,
                              .discount = discount_,
                              .trust_refuted = trust_refuted,
                              .guess = !explore};
  const auto dbns = mapped(dbns_, [](const auto& dbn) -> const DbnLearner* { return dbn.get(); });
  // A plan that is over budget is tried again on fewer features.
  for (size_t tried = kMaxFeatures + 1; features.size() < tried;) {
    tried = features.size();
    try {
      Solution solved = plan_optimistically(log_, dbns, features, target, settings, warm);
      plan.features = std::move(solved.features);
      plan.q = std::move(solved.q);
      refusal_.clear();
    } catch (const OverBudget& refusal) {
      refusal_ = refusal.what();
      if (tried > 1)
        features = focus(features, target ? target->features : Subset{}, tried - 1).features;
    }
  }
  return plans_[explore] = std::move(plan);
}

std::optional<Subset> RMaxLearner::partial_plan() const {
  // The plan for the reward is the one with no target. It reads all that is in focus, if it can.
  Subset read = for_reward_.features;
  for (const auto& [explore, plan] : plans_) {
    const bool is_current =
        plan.goal.size() >= 2 && plan.goal[1] < 0 &&
        std::ranges::equal(std::span(plan.goal).subspan(2), for_reward_.features);
    if (is_current && !plan.q.empty()) read = common(read, plan.features);
  }
  const bool lacks_some =
      read != for_reward_.features && focus(for_reward_.features, {}, read.size()).cut;
  const bool is_too_few = !dbns_.empty() && read.size() < dbns_.back()->candidates().k;
  return for_reward_.cut || lacks_some || is_too_few ? std::optional(read) : std::nullopt;
}

std::vector<double> RMaxLearner::action_values(std::span<const Code> state, bool explore,
                                               bool trust_refuted) {
  require_state(state, log_.arities());
  if (dbns_.empty()) return {};
  const DatedPlan& plan = current_plan(explore, trust_refuted);
  const size_t states = plan.q.size() / log_.actions();
  std::vector<double> values;
  for (size_t i = cell_of(plan.features, log_.arities(), state); i < plan.q.size(); i += states)
    values.push_back(plan.q[i]);
  return values;
}

void RMaxLearner::restore(std::string refusal, Plans plans) {
  for (const auto& [explore, plan] : plans) {
    require_features(plan.features, log_.features());
    const double cells = log_.actions() * cell_count(plan.features, log_.arities());
    require((plan.q.empty() || static_cast<double>(plan.q.size()) == cells) && all_finite(plan.q),
            "A plan does not fit the agent.");
  }
  refusal_ = std::move(refusal);
  plans_ = std::move(plans);
}

}  // namespace fsee
