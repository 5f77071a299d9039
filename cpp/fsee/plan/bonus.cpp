#include "fsee/plan/bonus.hpp"

#include "fsee/plan/constants.hpp"

namespace fsee {
namespace {

// A number for each state-action pair, by action and then state, combined from small tables' cells.
class PairArray {
 public:
  explicit PairArray(const LearnedMdp& model)
      : model_(model),
        states_(static_cast<size_t>(cell_count(model.features(), model.log().arities()))),
        values_(states_ * model.log().actions()) {}

  // Sets value = fold(value, of_visits(n)) for each state-action pair, with n its cell's visits.
  template <class OfVisits, class Fold>
  void fold_in(const Support& support, OfVisits of_visits, Fold fold) {
    const std::vector<double> by_cell = mapped(support.visits, of_visits);
    if (std::ranges::count(by_cell, 0.0) == std::ssize(by_cell)) return;
    const auto& [actions, scope] = support.domain;
    const Projection& to_cell =
        projections_.try_emplace(scope, model_.features(), scope, model_.log().arities())
            .first->second;
    for (const int action : actions) {
      double* row = &values_[action * states_];
      to_cell.for_each([&](size_t s, size_t cell) { row[s] = fold(row[s], by_cell[cell]); });
    }
  }

  std::vector<double> take() { return std::move(values_); }

 private:
  const LearnedMdp& model_;
  size_t states_;
  std::vector<double> values_;
  std::map<Subset, Projection> projections_;
};

}  // namespace

Bonus::Bonus(const LearnedMdp& model) : model_(model), reward_supports_(model.reward().supports()) {
  const double log_steps = std::log(static_cast<double>(model.steps()) + 1);
  const auto add = [&](Support& support, double error_rate) {
    const double n0 = kNoiselessVisits + kVisitsPerError * error_rate * log_steps;
    sources_.push_back({std::move(support), n0});
  };
  for (Support& support : model.supports()) add(support, 1 - support.accuracy);
  for (Support& support : model.action_supports()) add(support, kUnmodelledErrorRate);
  reward_cells_ = sum_of(reward_supports_, [](const Support& each) { return each.visits.size(); });
}

std::vector<double> Bonus::uncertainty(std::span<const Code> state) const {
  std::vector<double> by_action(model_.log().actions());
  for (const auto& [support, n0] : sources_) {
    const size_t cell = cell_of(support.domain.scope, model_.log().arities(), state);
    const double u = uncertainty_after(support.visits[cell], n0);
    for (const int a : support.domain.actions) by_action[a] = std::max(by_action[a], u);
  }
  return by_action;
}

void Bonus::add_myopic(std::span<const double> u, std::span<double> values) const {
  for (size_t a = 0; a < u.size(); ++a)
    values[a] += bonus_for(u[a], 0, unknown_advantage(), std::max(risk(), 0.0));
}

std::vector<double> Bonus::uncertainty() const {
  PairArray pairs(model_);
  for (const Source& source : sources_) {
    pairs.fold_in(
        source.support, [&](double n) { return uncertainty_after(n, source.n0); },
        [](double a, double b) { return std::max(a, b); });
  }
  return pairs.take();
}

std::vector<double> Bonus::confidence_widths(const JointCounts& joint, double model_weight) const {
  const auto steps = static_cast<double>(model_.steps());
  const double z = standard_errors();

  // The model's confidence width is the mean over the reward's terms of z * sigma / sqrt(n + 1).
  const double model_noise = z * std::sqrt(model_.reward().squared_error() / steps);
  const auto terms = static_cast<double>(model_.reward().terms());
  const auto width_after = [&](double n) {
    return (model_noise / std::sqrt(n + 1) + extra_reward(n) / terms) / terms;
  };
  PairArray pairs(model_);
  for (const Support& support : reward_supports_) pairs.fold_in(support, width_after, std::plus());
  std::vector<double> widths = pairs.take();

  const double joint_noise = z * joint.reward_noise();
  double mean = 0;
  for (int action = 0; action < model_.log().actions(); ++action) {
    for (size_t s = 0; s < joint.states(); ++s) {
      const double n = joint.visits(action, s);
      const double joint_width = joint_noise / std::sqrt(n + model_weight + 1);
      double& width = widths[action * joint.states() + s];
      if (std::abs(joint_width) > std::abs(width)) width = joint_width;
      mean += width * n / steps;
    }
  }
  for (double& width : widths) width -= mean;
  return widths;
}

}  // namespace fsee
