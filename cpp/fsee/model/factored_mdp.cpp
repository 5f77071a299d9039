#include "fsee/model/factored_mdp.hpp"

#include <cmath>
#include <numeric>

#include "fsee/model/ancestors.hpp"

namespace fsee {
namespace {

bool any_short_row(const std::vector<double>& values, int width) {
  constexpr double kRounding = 1e-9;
  for (auto row = values.begin(); row != values.end(); row += width) {
    if (std::reduce(row, row + width) < 1 - kRounding) return true;
  }
  return false;
}

Factor checked_factor(Factor factor, std::span<const int> arities, int width) {
  require_factor(factor, arities, width);
  return factor;
}

}  // namespace

void require_factor(const Factor& factor, std::span<const int> arities, int width) {
  require_features(factor.scope, arities.size());
  require(static_cast<double>(factor.values.size()) == cell_count(factor.scope, arities) * width,
          "the table's size does not match its features");
  for (const double value : factor.values) require(std::isfinite(value), "a table is not finite");
}

FixedFactor::FixedFactor(Factor table, std::span<const int> arities, int width)
    : factor(checked_factor(std::move(table), arities, width)),
      has_short_row(any_short_row(factor.values, width)),
      sparse(width > 1 ? sparse_table(factor.values, width) : nullptr) {}

FactoredMdp::FactoredMdp(std::vector<int> arities, int actions) : arities_(std::move(arities)) {
  require_arities(arities_);
  require(actions >= 1 && actions <= kMaxArity, "a model must have from 1 to 65,535 actions");
  dynamics_.assign(arities_.size(), std::vector(actions, kNone));
  rewards_.resize(actions);
  terminations_.resize(actions);
}

int FactoredMdp::add_slot(std::span<const int> actions) {
  for (const int a : actions) require(a >= 0 && a < this->actions(), "there is no such action");
  factors_.emplace_back();
  fixed_.emplace_back();
  return static_cast<int>(factors_.size()) - 1;
}

int FactoredMdp::add(std::span<const int> actions, Factor factor, int width) {
  require_factor(factor, arities_, width);
  const int id = add_slot(actions);
  factors_[id] = std::move(factor);
  return id;
}

void FactoredMdp::set_dynamics(int feature, std::span<const int> actions, Factor factor) {
  require_features({feature}, arities_.size());
  const int arity = arities_[feature];
  const int id = add(actions, std::move(factor), arity);
  for (const int action : actions) dynamics_[feature][action] = id;
  has_unknown_ = has_unknown_ || any_short_row(factors_[id].values, arity);
}

void FactoredMdp::set_dynamics(int feature, std::span<const int> actions,
                               std::shared_ptr<const FixedFactor> fixed) {
  require_features({feature}, arities_.size());
  const int id = add_slot(actions);
  for (const int action : actions) dynamics_[feature][action] = id;
  has_unknown_ = has_unknown_ || fixed->has_short_row;
  fixed_[id] = std::move(fixed);
}

void FactoredMdp::add_reward(std::span<const int> actions, Factor factor) {
  const int id = add(actions, std::move(factor), 1);
  for (const int action : actions) rewards_[action].push_back(id);
  all_rewards_.push_back(id);
}

void FactoredMdp::add_termination(std::span<const int> actions, Factor factor) {
  const int id = add(actions, std::move(factor), 1);
  for (const int action : actions) terminations_[action].push_back(id);
  all_terminations_.push_back(id);
}

bool FactoredMdp::leaks() const {
  const auto may_end = [&](int id) { return std::ranges::max(factor(id).values) > 0; };
  return has_unknown_ || std::ranges::any_of(all_terminations_, may_end);
}

Subset FactoredMdp::ancestors(const Subset& roots) const {
  const auto add_scope = [&](int id, std::vector<int>& to) {
    to.insert(to.end(), factor(id).scope.begin(), factor(id).scope.end());
  };
  std::vector<int> all_roots = roots;
  for (const int id : joined(all_rewards_, all_terminations_)) add_scope(id, all_roots);
  return sorted_ancestors(all_roots, [&](int feature) {
    std::vector<int> parents;
    for (const int id : dynamics_[feature]) {
      require(id != kNone, "a feature that matters has no dynamics for some action");
      add_scope(id, parents);
    }
    return parents;
  });
}

}  // namespace fsee
