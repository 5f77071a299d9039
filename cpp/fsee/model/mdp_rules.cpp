#include "fsee/model/mdp_rules.hpp"

#include "fsee/base/indexing.hpp"

namespace fsee {
namespace {

void override_with(MdpRule rule, MdpRules::Rules& rules) {
  const std::vector<int> taken = rule.actions;
  for (MdpRule& old : rules) {
    if (old.factor.scope == rule.factor.scope && old.factor.values == rule.factor.values) {
      rule.actions = joined(rule.actions, old.actions);
      old.actions.clear();
    } else {
      old.actions = without(old.actions, taken);
    }
  }
  rules.push_back(std::move(rule));
  std::erase_if(rules, [](const MdpRule& each) { return each.actions.empty(); });
}

}  // namespace

MdpRules::MdpRules(std::vector<int> arities, int actions)
    : arities_(std::move(arities)), actions_(actions), dynamics_(arities_.size()) {
  require_arities(arities_);
  require(actions >= 1 && actions <= kMaxArity, "a model must have from 1 to 65,535 actions");
}

void MdpRules::check(const MdpRule& rule, int width) const {
  require_factor(rule.factor, arities_, width);
  require_features(rule.actions, actions_);
  require(std::ranges::is_sorted(rule.actions), "a rule's actions must be ascending");
}

void MdpRules::set_dynamics(int feature, MdpRule rule) {
  require_features({feature}, arities_.size());
  check(rule, arities_[feature]);
  override_with(std::move(rule), dynamics_[feature]);
}

void MdpRules::add_reward(MdpRule rule) {
  check(rule, 1);
  rewards_.push_back(std::move(rule));
}

void MdpRules::set_termination(MdpRule rule) {
  check(rule, 1);
  override_with(std::move(rule), termination_);
}

std::optional<std::pair<int, int>> MdpRules::first_missing() const {
  for (size_t feature = 0; feature < dynamics_.size(); ++feature) {
    std::vector<bool> covered(actions_);
    for (const MdpRule& rule : dynamics_[feature]) {
      for (const int action : rule.actions) covered[action] = true;
    }
    const auto gap = std::find(covered.begin(), covered.end(), false);
    if (gap != covered.end())
      return std::pair(static_cast<int>(feature), static_cast<int>(gap - covered.begin()));
  }
  return std::nullopt;
}

FactoredMdp MdpRules::model() const {
  FactoredMdp model(arities_, actions_);
  for (size_t feature = 0; feature < dynamics_.size(); ++feature) {
    for (const auto& [factor, actions] : dynamics_[feature])
      model.set_dynamics(static_cast<int>(feature), actions, factor);
  }
  for (const auto& [factor, actions] : rewards_) model.add_reward(actions, factor);
  for (const auto& [factor, actions] : termination_) model.add_termination(actions, factor);
  return model;
}

}  // namespace fsee
