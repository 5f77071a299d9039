#include "fsee/plan/fitted_planner.hpp"

#include <unordered_map>

#include "fsee/base/parallel.hpp"
#include "fsee/math/cholesky.hpp"
#include "fsee/plan/constants.hpp"
#include "fsee/plan/parts.hpp"

namespace fsee {

struct FittedPlanner::Samples {
  std::vector<std::vector<std::pair<int, double>>> present;  // by state: non-zero basis functions
  Matrix expected;  // by state and basis function: discounted next value, greedy action
  std::vector<double> rewards;
};

FittedPlanner::FittedPlanner(LearnedMdp& model, double discount)
    : model_(model), discount_(discount), basis_(value_basis(model)) {
  const auto terms = static_cast<double>(basis_.size());
  const auto tables = static_cast<double>(model.features().size() + model.reward().terms());
  operations_a_state_ = terms * (terms / 8 + 4 * kBackupsARound) +
                        4 * tables * static_cast<double>(model.log().masks().choices());
  states_a_round_ = static_cast<size_t>(std::clamp(
      kRoundOperations / operations_a_state_, 4 * terms, std::max(4 * terms, kMostRoundStates)));
}

double FittedPlanner::operations() const {
  return operations_a_state_ * static_cast<double>(states_a_round_) / kBackupsARound;
}

void FittedPlanner::choose_best(Lookahead& step, std::span<const Code> state,
                                std::span<const double> weights, Mask& allowed) const {
  step.start(state, weights);
  model_.legality().predict(state, allowed);
  const Log& log = model_.log();
  if (log.has_parts()) {
    const PartScorer scorer{[&](size_t part, Code value) { step.set_part(part, value); },
                            [&] { return step.value(); }};
    best_parts(log.masks(), allowed, scorer, 0);
    return;
  }
  std::pair<double, int> best{-INFINITY, 0};
  for (int action = 0; action < log.actions(); ++action) {
    if (allowed[action] == 0) continue;
    step.set_action(action);
    if (const double value = step.value(); value > best.first) best = {value, action};
  }
  step.set_action(best.second);
}

void FittedPlanner::choose_any(Lookahead& step, const Mask& allowed, Random& random) const {
  const Log& log = model_.log();
  if (log.has_parts()) {
    const std::vector<Code> parts = random_parts(log.masks(), allowed, random);
    for (size_t part = 0; part < parts.size(); ++part) step.set_part(part, parts[part]);
    return;
  }
  const Subset actions = filtered(first_features(log.actions()), [&](int a) { return allowed[a]; });
  step.set_action(actions[random.below(actions.size())]);
}

FittedPlanner::Samples FittedPlanner::walk(const Bonus* bonus, std::span<const double> weights,
                                           Random& random) const {
  const Log& log = model_.log();
  const auto rarity = bonus != nullptr ? bonus->value_bonuses() : std::vector<Factor>();
  Samples samples{.expected = Matrix(states_a_round_, basis_.size())};
  Lookahead step(model_, basis_, discount_);
  std::vector<Code> state(log.features());
  Mask allowed;
  double random_share = 0;
  for (size_t i = 0, left = 0; i < states_a_round_; ++i) {
    if (left-- == 0) {
      checkpoint();
      log.read_state(random.below(model_.steps()), state);
      random_share = random.uniform();
      left = kWalkSteps - 1;
    }
    choose_best(step, state, weights, allowed);

    auto& present = samples.present.emplace_back();
    const double future = step.future_weight();
    for (int k = 0; k < std::ssize(basis_); ++k) {
      if (const double value = step.present(basis_[k]); value != 0) present.emplace_back(k, value);
      samples.expected[i][k] = future * step.expected(basis_[k]);
    }
    double& reward = samples.rewards.emplace_back(step.reward());
    for (const auto& [scope, values] : rarity) reward += values[state[scope[0]]];

    if (random.uniform() < random_share) choose_any(step, allowed, random);
    if (!step.draw(random, state)) left = 0;
  }
  return samples;
}

void FittedPlanner::back_up(const Samples& samples, std::vector<double>& weights) const {
  const size_t terms = basis_.size();
  Matrix products(terms, terms);
  for (size_t k = 0; k < terms; ++k) products[k][k] = kFittedRidge;
  for (const auto& present : samples.present) {
    for (auto first = present.begin(); first != present.end(); ++first) {
      const std::span row = products[first->first];
      for (auto second = first; second != present.end(); ++second)
        row[second->first] += first->second * second->second;
    }
  }
  const Cholesky factored(std::move(products), std::vector<double>(terms));

  // A projection can overshoot. Clamping targets to the range of true values bounds the weights.
  const auto [least, most] = std::ranges::minmax(samples.rewards);
  const double lowest = std::min(least, 0.0) / (1 - discount_);
  const double highest = std::max(most, 0.0) / (1 - discount_);
  for (size_t backup = 0; backup < kBackupsARound; ++backup) {
    checkpoint();
    std::vector<double> errors(terms);
    for (size_t i = 0; i < samples.present.size(); ++i) {
      double error =
          std::clamp(samples.rewards[i] + dot(samples.expected[i], weights), lowest, highest);
      for (const auto& [k, value] : samples.present[i]) error -= value * weights[k];
      for (const auto& [k, value] : samples.present[i]) errors[k] += value * error;
    }
    std::ranges::transform(weights, factored.solve(std::move(errors)), weights.begin(),
                           std::plus());
  }
}

std::vector<double> FittedPlanner::simulated_returns(std::span<const double> weights) const {
  Lookahead step(model_, basis_, discount_);
  std::vector<Code> state(model_.log().features());
  Mask allowed;
  std::vector<double> returns(ceil_div(states_a_round_, kWalkSteps));
  for (size_t run = 0; run < returns.size(); ++run) {
    checkpoint();
    Random random(model_.steps(), run);
    model_.log().read_state(random.below(model_.steps()), state);
    double weight = 1;
    for (size_t time = 0; time < kWalkSteps; ++time, weight *= discount_) {
      choose_best(step, state, weights, allowed);
      returns[run] += weight * step.reward();
      if (!step.draw(random, state)) break;
    }
  }
  return returns;
}

std::vector<double> FittedPlanner::best_in_simulation(
    const std::vector<std::vector<double>>& candidates) const {
  const std::vector<double> of_last = simulated_returns(candidates.back());
  std::pair<double, size_t> best{0, candidates.size() - 1};
  for (size_t i = 0; i + 1 < candidates.size(); ++i) {
    std::vector<double> leads = simulated_returns(candidates[i]);
    std::ranges::transform(leads, of_last, leads.begin(), std::minus());
    const double error = deviation_of(leads) / std::sqrt(leads.size());
    if (const double lead = mean_of(leads) - 2 * error; lead > best.first) best = {lead, i};
  }
  return candidates[best.second];
}

ValueFunction FittedPlanner::plan(const Bonus* bonus, const ValueFunction& before,
                                  Backups backups) const {
  std::unordered_map<std::uint64_t, double> known;
  for (size_t k = 0; k < std::min(before.keys.size(), before.values.size()); ++k)
    known[before.keys[k]] = before.values[k];
  size_t count = bonus != nullptr ? backups.with_bonus : backups.plain;
  if (known.empty()) count = std::max(count, kColdStartIterations);

  ValueFunction result{.values = std::vector<double>(basis_.size())};
  result.keys = mapped(basis_, key_of);
  std::vector<double> weights = mapped(result.keys, [&](std::uint64_t key) { return known[key]; });
  Random random(model_.steps());
  const size_t rounds = (count + kBackupsARound - 1) / kBackupsARound;
  const size_t unsettled = (rounds - 1) / 2;
  std::vector<std::vector<double>> means;  // of the later rounds' weights, after each such round
  for (size_t round = 0; round < rounds; ++round) {
    back_up(walk(bonus, weights, random), weights);
    if (round < unsettled) continue;
    for (size_t k = 0; k < weights.size(); ++k)
      result.values[k] += (weights[k] - result.values[k]) / static_cast<double>(means.size() + 1);
    means.push_back(result.values);
  }
  if (bonus == nullptr) result.values = best_in_simulation(means);
  return result;
}

std::vector<double> FittedPlanner::action_values(std::span<const Code> state, const Bonus* bonus,
                                                 const ValueFunction& planned,
                                                 std::uint64_t) const {
  require(planned.values.size() == basis_.size(), "the plan is for other features");
  Lookahead step(model_, basis_, discount_);
  step.start(state, planned.values);
  std::vector<double> q(model_.log().actions());
  for (int action = 0; action < std::ssize(q); ++action) {
    step.set_action(action);
    q[action] = step.value();
  }
  if (bonus != nullptr) bonus->add_myopic(bonus->uncertainty(state), q);
  return q;
}

std::vector<Code> FittedPlanner::best_action(std::span<const Code> state, const Bonus* bonus,
                                             const ValueFunction& planned,
                                             const Mask& allowed) const {
  require(planned.values.size() == basis_.size(), "the plan is for other features");
  Lookahead step(model_, basis_, discount_);
  step.start(state, planned.values);
  const auto score = [&] {
    if (bonus == nullptr) return step.value();
    return step.value() + bonus->uncertainty(step.state())[0] * bonus->unknown_advantage();
  };
  return best_parts(model_.log().masks(), allowed,
                    {[&](size_t part, Code value) { step.set_part(part, value); }, score},
                    kMostListedActions);
}

}  // namespace fsee
