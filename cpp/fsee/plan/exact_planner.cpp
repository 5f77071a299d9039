#include "fsee/plan/exact_planner.hpp"

#include "fsee/plan/constants.hpp"
#include "fsee/plan/expectation.hpp"
#include "fsee/plan/value_iteration.hpp"

namespace fsee {
namespace {

ModelWeights model_weights(LearnedMdp& model, const JointCounts& joint) {
  const FactoredMdp& mdp = model.mdp();
  ModelWeigher weigher(std::pow(joint.reward_noise(), 2));
  std::vector<Code> state(model.log().features());
  std::vector<Code> next = state;
  for (int action = 0; action < mdp.actions(); ++action) {
    std::vector<bool> added(joint.states());
    for (const auto& [from, to, count] : joint.transitions(action)) {
      const double visits = joint.visits(action, from);
      write_cell(from, model.features(), mdp.arities(), state);
      if (!added[from])
        weigher.add_pair(visits, joint.mean_reward(action, from) - mdp.reward(state, action));
      added[from] = true;
      if (visits == 1) continue;
      double chance = mdp.termination_chance(state, action);
      if (to != JointCounts::kEnded) {
        chance = 1 - chance;
        write_cell(to, model.features(), mdp.arities(), next);
        for (const int f : model.features())
          chance *= mdp.row(mdp.dynamics(f, action), state, mdp.arities()[f])[next[f]];
      }
      weigher.add_result(visits, count, chance);
    }
  }
  return weigher.weights();
}

class ExactPlanner final : public Planner {
 public:
  ExactPlanner(LearnedMdp& model, double discount, double model_trust, double operations,
               Mask tried)
      : model_(model),
        joint_(model.log(), model.features()),
        discount_(discount),
        model_trust_(model_trust),
        weights_(model_weights(model, joint_)),
        operations_(operations),
        tried_(std::move(tried)) {}

  Kind kind() const override { return Kind::kExact; }
  double operations() const override { return operations_; }
  size_t pairs() const override { return joint_.states() * model_.log().actions(); }
  Row catch_up() override { return joint_.catch_up(); }

  // Solves without the uncertainty bonus, to set the unknown state's value, and then with it.
  ValueFunction plan(const Bonus* bonus, const ValueFunction& before,
                     Backups backups) const override {
    const FactoredMdp& mdp = model_.mdp();
    const size_t states = joint_.states();
    ValueFunction result{.q = std::vector<double>(pairs())};
    Adjustments adjustments{.allowed = allowed_pairs()};
    const bool optimistic = bonus != nullptr && backups.with_bonus > 0;
    if (optimistic) adjustments.widths = bonus->confidence_widths(joint_, weights_.reward);
    result.plain_values = iterate(mdp, adjustments, before.plain_values, backups.plain, result.q);
    result.values = result.plain_values;
    if (!optimistic) return result;

    const auto [lowest, highest] = std::ranges::minmax(result.plain_values);
    result.unknown_value = adjustments.unknown_value = bonus->unknown_value(lowest, highest);
    add_uncertainty(*bonus, adjustments);
    // Start from what the bonus added last time, since the plain values may have moved far.
    if (before.values.size() == states && before.plain_values.size() == states) {
      for (size_t s = 0; s < states; ++s) {
        result.values[s] += before.values[s] - before.plain_values[s];
      }
    }
    result.values = iterate(mdp, adjustments, result.values, backups.with_bonus, result.q);
    return result;
  }

  std::vector<ValueFunction> stages(const Bonus& bonus, size_t backups, size_t most) const {
    const FactoredMdp& mdp = model_.mdp();
    Adjustments adjustments{.widths = bonus.confidence_widths(joint_, weights_.reward),
                            .allowed = allowed_pairs()};
    Adjustments cautious = adjustments;
    add_uncertainty(bonus, cautious);
    std::vector<ValueFunction> planned;
    ValueFunction last{.q = std::vector<double>(pairs())};
    for (size_t done = 0; done < backups; ++done) {
      last.plain_values = iterate(mdp, adjustments, last.plain_values, 1, last.q);
      const auto [lowest, highest] = std::ranges::minmax(last.plain_values);
      cautious.unknown_value = bonus.unknown_value(lowest, highest);
      last.values = iterate(mdp, cautious, last.values, 1, last.q);
      if (planned.size() >= std::max<size_t>(most, 1)) planned.pop_back();
      planned.push_back({.q = last.q, .unknown_value = cautious.unknown_value});
    }
    return planned;
  }

  std::vector<double> action_values(std::span<const Code> state, const Bonus* bonus,
                                    const ValueFunction& planned, std::uint64_t) const override {
    require(planned.q.size() == pairs(), "the plan is for other features");
    const size_t s = joint_state(state);
    std::vector<double> q(model_.log().actions());
    for (size_t a = 0; a < q.size(); ++a) q[a] = planned.q[a * joint_.states() + s];
    if (bonus == nullptr) return q;
    const std::vector<double> u = uncertainty(state, *bonus);
    for (size_t a = 0; a < q.size(); ++a) {
      q[a] += bonus_for(u[a], q[a], planned.unknown_value, bonus->risk());
    }
    return q;
  }

  std::vector<double> uncertainty(std::span<const Code> state, const Bonus& bonus) const override {
    const size_t s = joint_state(state);
    std::vector<double> u = bonus.uncertainty(state);
    for (int a = 0; a < std::ssize(u); ++a) {
      u[a] = std::max(u[a], bonus.joint_uncertainty(joint_, a, s));
    }
    return u;
  }

 private:
  // What a bonus changes in each backup. Each array is by action and then state, or empty.
  struct Adjustments {
    std::vector<double> widths, uncertainty;
    double unknown_value = 0, risk = 0;
    Mask allowed;
  };

  void add_uncertainty(const Bonus& bonus, Adjustments& adjustments) const {
    adjustments.risk = bonus.risk();
    adjustments.uncertainty = bonus.uncertainty();
    for (int action = 0; action < model_.log().actions(); ++action) {
      double* u = &adjustments.uncertainty[action * joint_.states()];
      for (size_t s = 0; s < joint_.states(); ++s) {
        u[s] = std::max(u[s], bonus.joint_uncertainty(joint_, action, s));
      }
    }
  }

  // The allowed state-action pairs, by action and then state. Empty if all are allowed.
  Mask allowed_pairs() const {
    if (!model_.legality().restricts()) return tried_;
    Mask allowed(pairs());
    Mask mask;
    std::vector<Code> state(model_.log().features());
    for (size_t s = 0; s < joint_.states(); ++s) {
      write_cell(s, model_.features(), model_.log().arities(), state);
      model_.legality().predict(state, mask);
      for (size_t a = 0; a < mask.size(); ++a) allowed[a * joint_.states() + s] = mask[a];
    }
    return allowed;
  }

  size_t joint_state(std::span<const Code> state) const {
    return cell_of(model_.features(), model_.log().arities(), state);
  }

  // Returns the states' values. `last_q` gets the final Q values, before the uncertainty bonus.
  std::vector<double> iterate(const FactoredMdp& mdp, const Adjustments& by,
                              const std::vector<double>& warm, size_t backups,
                              std::vector<double>& last_q) const {
    const size_t states = joint_.states();
    const ModelWeights trusted{model_trust_ * weights_.transitions, model_trust_ * weights_.reward};
    const auto adjust = [&](int action, std::span<const double> rewards,
                            std::span<const double> values, std::span<double> q) {
      const size_t first = action * states;
      joint_.blend(action, rewards, values, discount_, trusted, q);
      if (!by.widths.empty()) {
        for (size_t s = 0; s < states; ++s) q[s] += by.widths[first + s];
      }
      std::ranges::copy(q, &last_q[first]);
      if (!by.uncertainty.empty()) {
        for (size_t s = 0; s < states; ++s) {
          q[s] += bonus_for(by.uncertainty[first + s], q[s], by.unknown_value, by.risk);
        }
      }
      for (size_t s = 0; !by.allowed.empty() && s < states; ++s) {
        if (by.allowed[first + s] == 0) q[s] = -INFINITY;
      }
      joint_.close_terminal_states(q);
    };
    const Guidance guidance{
        .features = model_.features(),
        .warm = warm,
        .max_iterations = warm.size() == states ? backups : std::max(backups, kColdStartIterations),
        .adjust = adjust,
        .adjust_absorbs = !by.uncertainty.empty() || model_.log().ever_terminated()};
    // The floor keeps tiny rewards from rounding the tolerance to 0.
    const double tolerance = std::max(kPlanTolerance * model_.reward_range(), 1e-300);
    const size_t horizon = discount_ < 1 ? 0 : backups;
    return solve(mdp, {discount_, horizon, tolerance, kExactMemoryBudget}, guidance).values;
  }

  LearnedMdp& model_;
  JointCounts joint_;
  double discount_, model_trust_;
  ModelWeights weights_;
  double operations_;
  Mask tried_;
};

}  // namespace

std::unique_ptr<Planner> exact_planner(LearnedMdp& model, double discount, double model_trust,
                                       double operations, Mask tried) {
  return std::make_unique<ExactPlanner>(model, discount, model_trust, operations, std::move(tried));
}

std::vector<ValueFunction> plan_stages(LearnedMdp& model, double model_trust, Mask tried,
                                       const Bonus& bonus, size_t backups, size_t most) {
  return ExactPlanner(model, 1, model_trust, 0, std::move(tried)).stages(bonus, backups, most);
}

double exact_operations(LearnedMdp& model) {
  const Log& log = model.log();
  if (cell_count(model.features(), log.arities()) * log.actions() > kMaxExactPairs) return INFINITY;
  return Expectation(model.mdp(), model.features()).operations();
}

}  // namespace fsee
