#include "fsee/plan/lookahead.hpp"

#include <utility>

#include "fsee/model/sampler.hpp"

namespace fsee {

Lookahead::Lookahead(LearnedMdp& model, const std::vector<Monomial>& basis, double discount)
    : log_(model.log()),
      mdp_(model.mdp()),
      basis_(basis),
      discount_(discount),
      features_(common(model.features(), first_features(log_.observed()))),
      monomials_of_(log_.features()),
      children_(log_.features()),
      readers_(log_.features()),
      state_(log_.features()),
      tables_(log_.features()),
      chances_(log_.features()),
      levels_(log_.features()),
      rewards_(mdp_.all_rewards().empty() ? 0 : mdp_.all_rewards().back() + 1) {
  for (int k = 0; k < std::ssize(basis); ++k) {
    for (const Indicator& indicator : basis[k]) monomials_of_[indicator.feature].push_back(k);
  }
  for (const int feature : features_) {
    const int first = mdp_.dynamics(feature, 0);
    for (const int column : mdp_.factor(first).scope) children_[column].push_back(feature);
    for (int action = 1; action < mdp_.actions(); ++action) {
      if (mdp_.dynamics(feature, action) == first) continue;
      acted_on_.push_back(feature);
      break;
    }
  }
  for (const int id : mdp_.all_rewards()) {
    for (const int column : mdp_.factor(id).scope) readers_[column].push_back(id);
  }
}

void Lookahead::start(std::span<const Code> state, std::span<const double> weights) {
  weights_ = weights;
  action_ = parts_on_ = 0;
  std::fill(std::copy_n(state.begin(), log_.observed(), state_.begin()), state_.end(), 0);
  for (const int feature : features_) {
    tables_[feature] = mdp_.dynamics(feature, 0);
    read_chances(feature);
  }
  for (const int id : mdp_.all_rewards()) rewards_[id] = mdp_.row(id, state_)[0];
  expected_value_ = 0;
  for (size_t k = 0; k < basis_.size(); ++k) expected_value_ += weights[k] * expected(basis_[k]);
}

void Lookahead::read_chances(int feature) {
  const int arity = mdp_.arities()[feature];
  const double* row = chances_[feature] = mdp_.row(tables_[feature], state_, arity).data();
  double mean = 0;
  for (int value = 1; value < arity; ++value) mean += value * row[value];
  levels_[feature] = mean / arity;
}

void Lookahead::refresh(int feature) {
  const double* before = chances_[feature];
  const double level_before = levels_[feature];
  read_chances(feature);
  for (const int k : monomials_of_[feature]) {
    double change = weights_[k];
    for (const Indicator& indicator : basis_[k]) {
      double factor = chance(indicator);
      if (indicator.feature == feature)
        factor -= indicator.value == Indicator::kLevel ? level_before : before[indicator.value];
      change *= factor;
    }
    expected_value_ += change;
  }
}

void Lookahead::set_action(int action) {
  action_ = action;
  for (const int feature : acted_on_) {
    const int table = mdp_.dynamics(feature, action);
    if (std::exchange(tables_[feature], table) != table) refresh(feature);
  }
}

void Lookahead::write(int column, Code value) {
  if (std::exchange(state_[column], value) == value) return;
  for (const int feature : children_[column]) refresh(feature);
  for (const int id : readers_[column]) rewards_[id] = mdp_.row(id, state_)[0];
}

void Lookahead::set_part(size_t part, Code value) {
  const int column = log_.observed() + static_cast<int>(part);
  parts_on_ += static_cast<int>(value != 0) - static_cast<int>(state_[column] != 0);
  write(column, value);
  write(log_.features() - 1, static_cast<Code>(parts_on_ > 0));
}

double Lookahead::reward() const {
  return sum_of(mdp_.rewards(action_), [&](int id) { return rewards_[id]; });
}

double Lookahead::expected(const Monomial& monomial) const {
  double product = 1;
  for (const Indicator& indicator : monomial) product *= chance(indicator);
  return product;
}

double Lookahead::present(const Monomial& monomial) const {
  double product = 1;
  for (const auto& [feature, value] : monomial) {
    product *= value == Indicator::kLevel
                   ? state_[feature] / static_cast<double>(mdp_.arities()[feature])
                   : static_cast<double>(state_[feature] == value);
  }
  return product;
}

bool Lookahead::draw(Random& random, std::span<Code> state) const {
  if (random.uniform() < termination()) return false;
  for (const int feature : features_) {
    const size_t arity = mdp_.arities()[feature];
    state[feature] = draw_values<1>(chances_[feature], {0}, arity, random.uniform())[0];
  }
  return true;
}

}  // namespace fsee
