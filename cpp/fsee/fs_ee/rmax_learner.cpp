#include "fsee/fs_ee/rmax_learner.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/fs_ee/constants.hpp"

namespace fsee {
namespace {

constexpr const char* kNoDbn = "there is no DBN yet";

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

RMaxLearner::RMaxLearner(const Log& log, Row m, double epsilon, double r_max, double discount)
    : log_(log), settings_{m, epsilon, r_max}, discount_(discount) {}

void RMaxLearner::catch_up() {
  for (; learned_ < log_.steps(); ++learned_) {
    for (int k = 0; k < log_.reward_factors(); ++k)
      lowest_reward_ = std::min(lowest_reward_, log_.rewards(k)[learned_]);
  }
  for (const auto& dbn : dbns_) {
    if (dbn->catch_up()) changed_at_ = log_.steps();
  }
}

template <class Candidates>
std::unique_ptr<DbnLearner> RMaxLearner::new_dbn(const Candidates& candidates) {
  changed_at_ = log_.steps();
  return std::make_unique<DbnLearner>(log_, candidates, settings_);
}

void RMaxLearner::add_dbn(size_t k) { dbns_.insert(dbns_.begin(), new_dbn(k)); }

template <class Candidates>
bool RMaxLearner::use(const Candidates& candidates) {
  try {
    auto dbn = new_dbn(candidates);
    dbns_.clear();
    dbns_.push_back(std::move(dbn));
    return true;
  } catch (const OverBudget& refusal) {
    refusal_ = dbns_.empty() ? refusal.what() : "";
    return false;
  }
}

bool RMaxLearner::use_all_sets(size_t k) { return use(k); }

bool RMaxLearner::use_parents(const std::vector<Subset>& parents) { return use(parents); }

bool RMaxLearner::use_shown_parents(double alpha) {
  require(!dbns_.empty(), kNoDbn);
  const Subset all = first_features(log_.features());
  const auto shown = [&](int output) { return features_of(dbns_[0]->parents(output, all, alpha)); };
  return use(mapped(first_features(dbns_[0]->outputs()), shown));
}

void RMaxLearner::superset_test(const Subset& features, const SupersetSettings& settings) {
  require(!dbns_.empty(), kNoDbn);
  dbns_[0]->superset_test(features, settings);
  changed_at_ = log_.steps();
}

const std::optional<Refutation>& RMaxLearner::refutation(int feature) const {
  require(!dbns_.empty(), kNoDbn);
  return dbns_[0]->refutation(feature);
}

// The newest DBN whose parent sets have at most as many features as `features` does.
const DbnLearner& RMaxLearner::dbn_for(const Subset& features) const {
  require(!dbns_.empty(), kNoDbn);
  return *dbns_[dbns_.size() - std::clamp<size_t>(features.size(), 1, dbns_.size())];
}

Subset RMaxLearner::survivors(Subset features) const {
  while (true) {
    Subset kept = filtered(features, [&](int feature) {
      return !refutation(feature) && dbn_for(features).learnable(feature, features);
    });
    if (kept == features) return kept;
    features = std::move(kept);
  }
}

Graph RMaxLearner::graph(const Subset& within, const Subset& also, double alpha) const {
  return dbn_for(within).graph(within, also, alpha);
}

// Whether to replan: later for more states, and later still if no cell has become known since.
bool RMaxLearner::is_due(const DatedPlan& plan) const {
  const size_t refresh = log_.steps() / fs_ee::kRefresh;
  const size_t states = plan.q.size() / log_.actions();
  const size_t wait = states > 0 ? states / fs_ee::kStatesAStep : refresh;
  return log_.steps() > plan.made_at + wait + (changed_at_ > plan.made_at ? 0 : refresh);
}

const RMaxLearner::DatedPlan& RMaxLearner::current_plan(
    bool explore, const Subset& features, const std::optional<ExplorationTarget>& target,
    bool trust_refuted) {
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
  try {
    Solution solved = plan_optimistically(dbns, features, target, settings, warm);
    plan.features = std::move(solved.features);
    plan.q = std::move(solved.q);
    refusal_.clear();
  } catch (const OverBudget& refusal) {
    refusal_ = refusal.what();
  }
  return plans_[explore] = std::move(plan);
}

std::vector<double> RMaxLearner::action_values(std::span<const Code> state, bool explore,
                                               const Subset& features,
                                               const std::optional<ExplorationTarget>& target,
                                               bool trust_refuted) {
  require_state(state, log_.arities());
  if (dbns_.empty()) return {};
  const DatedPlan& plan =
      current_plan(explore, features, explore ? target : std::nullopt, trust_refuted);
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
