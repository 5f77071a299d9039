#include "fsee/model/mdp_rules.hpp"

#include "fsee/base/indexing.hpp"

namespace fsee {
namespace {

void override_with(MdpRules::Kept rule, MdpRules::Rules& rules) {
  const std::vector<int> taken = rule.actions;
  const Factor& factor = rule.table->factor;
  for (MdpRules::Kept& old : rules) {
    if (old.table->factor.scope == factor.scope && old.table->factor.values == factor.values) {
      rule.actions = joined(rule.actions, old.actions);
      old.actions.clear();
    } else {
      old.actions = without(old.actions, taken);
    }
  }
  rules.push_back(std::move(rule));
  std::erase_if(rules, [](const MdpRules::Kept& each) { return each.actions.empty(); });
}

}  // namespace

MdpRules::MdpRules(std::vector<int> arities, int actions)
    : arities_(std::move(arities)), actions_(actions), dynamics_(arities_.size()) {
  require_arities(arities_);
  require(actions >= 1 && actions <= kMaxArity, "a model must have from 1 to 65,535 actions");
}

MdpRules::Kept MdpRules::checked(MdpRule rule, int width) const {
  require_features(rule.actions, actions_);
  require(std::ranges::is_sorted(rule.actions), "a rule's actions must be ascending");
  return {std::make_shared<FixedFactor>(std::move(rule.factor), arities_, width),
          std::move(rule.actions)};
}

void MdpRules::set_dynamics(int feature, MdpRule rule) {
  require_features({feature}, arities_.size());
  override_with(checked(std::move(rule), arities_[feature]), dynamics_[feature]);
}

void MdpRules::add_reward(MdpRule rule) { rewards_.push_back(checked(std::move(rule), 1)); }

void MdpRules::set_termination(MdpRule rule) {
  override_with(checked(std::move(rule), 1), termination_);
}

std::optional<std::pair<int, int>> MdpRules::first_missing() const {
  for (size_t feature = 0; feature < dynamics_.size(); ++feature) {
    std::vector<bool> covered(actions_);
    for (const Kept& rule : dynamics_[feature]) {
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
    for (const auto& [table, actions] : dynamics_[feature])
      model.set_dynamics(static_cast<int>(feature), actions, table);
  }
  for (const auto& [table, actions] : rewards_) model.add_reward(actions, table->factor);
  for (const auto& [table, actions] : termination_) model.add_termination(actions, table->factor);
  return model;
}

}  // namespace fsee
