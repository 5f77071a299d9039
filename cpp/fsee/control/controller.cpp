#include "fsee/control/controller.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/planning/expectation.hpp"
#include "fsee/planning/rollout.hpp"
#include "fsee/planning/solve.hpp"

namespace fsee {
namespace {

constexpr double kMostPairs = 1 << 21;  // of a state and an action
constexpr double kMostOperations = 3e7;
constexpr double kMemoryBudget = 1 << 30;

}  // namespace

Controller::Controller(const Log& log, const Network& network, const Subset& features, size_t steps,
                       bool cover, double discount)
    : estimate_(log, network, features, steps), discount_(discount) {
  require(discount > 0 && discount < 1, "the discount must be between 0 and 1");
  // Where next states scatter, counts of whole states say little until there are very many.
  const double accuracy = std::max(estimate_.accuracy(), 1e-6);
  const double scatter = 1 / accuracy - 1;
  model_weight_ = 0.01 + 5 * scatter * (1 + scatter);
  constexpr double kSteerable = 0.25;
  covers_ = cover && accuracy >= kSteerable;
  if (cell_count(features, log.arities()) * log.actions() > kMostPairs) return;
  const Model model = estimate_.model();
  operations_ = Expectation(model, features).operations();
  if (operations_ <= kMostOperations) joint_.emplace(log, features);
}

bool Controller::catch_up() {
  const bool new_state = joint_ && joint_->catch_up() && covers_;
  return estimate_.catch_up() || new_state;
}

double Controller::daring(Stance stance) const {
  if (stance == Stance::kCautious) return -1;
  return std::sqrt(std::log(static_cast<double>(estimate_.log().steps())));
}

// A state that was seldom met leaves the cautious to trust the tables. But if it was met often and
// an action never taken, whoever made the log may have known better.
double Controller::joint_doubt(Stance stance, int action, size_t state) const {
  if (!joint_ || (stance != Stance::kCautious && !covers_)) return 0;
  const double doubt = doubt_after(joint_->visits(action, state), kEnoughIfCertain);
  if (stance != Stance::kCautious) return doubt;
  const int actions = estimate_.log().actions();
  double visits = 0;
  for (int a = 0; a < actions; ++a) visits += joint_->visits(a, state);
  constexpr double kOften = 4;  // visits for each action
  return doubt * std::pow(std::min(1.0, visits / actions / kOften), 4);
}

Plan Controller::plan(Stance stance, const Plan& before, size_t iterations) {
  catch_up();
  if (!joint_) return {};
  const JointCounts& joint = *joint_;
  const Model model = estimate_.model();
  const double range = estimate_.reward_range();
  const size_t states = joint.states();
  Plan plan;
  plan.q.resize(states * model.actions());
  std::vector<double> doubts;
  std::vector<double> margins(plan.q.size());
  if (stance != Stance::kNeutral) {
    margins = estimate_.margins(daring(stance));
    const double noise = daring(stance) * joint.reward_noise();
    for (int action = 0; action < model.actions(); ++action) {
      for (size_t s = 0; s < states; ++s) {
        margins[action * states + s] +=
            noise / std::sqrt(joint.visits(action, s) + model_weight_ + 1);
      }
    }
  }
  const auto adjust = [&](int action, std::span<const double> values, std::span<double> q) {
    joint.blend(action, values, discount_, model_weight_, q);
    for (size_t s = 0; s < states; ++s) q[s] += margins[action * states + s];
    std::ranges::copy(q, &plan.q[action * states]);
    for (size_t s = 0; s < states && !doubts.empty(); ++s) {
      q[s] += doubts[action * states + s] * (plan.unknown_value - q[s]);
    }
    joint.close_dead_ends(q);
  };
  const auto values_from = [&](const std::vector<double>& warm, size_t most) {
    constexpr size_t kFromCold = 100;
    const size_t limit = warm.size() == states ? most : std::max(most, kFromCold);
    const Guidance guidance{.features = estimate_.features(),
                            .warm = warm,
                            .max_iterations = limit,
                            .adjust = adjust,
                            .adjust_absorbs = !doubts.empty() || estimate_.log().ever_terminated()};
    return solve(model, {discount_, 0, 1e-4 * range, kMemoryBudget}, guidance).values;
  };
  // Optimism needs plain values only to set its level, which moves slowly.
  const size_t plain = stance == Stance::kOptimistic ? 1 + iterations / 8 : iterations;
  plan.values = plan.plain_values = values_from(before.plain_values, plain);
  if (stance == Stance::kNeutral) return plan;

  const auto [worst, best] = std::ranges::minmax(plan.plain_values);
  plan.unknown_value = stance == Stance::kOptimistic ? best + range : worst - range;
  doubts = estimate_.doubts();
  for (int action = 0; action < model.actions(); ++action) {
    for (size_t s = 0, i = action * states; s < states; ++s, ++i) {
      doubts[i] = std::max(doubts[i], joint_doubt(stance, action, s));
    }
  }
  // What doubt added last time carries over; the level of the values may have moved far since.
  for (size_t s = 0;
       s < states && before.values.size() == states && before.plain_values.size() == states; ++s) {
    plan.values[s] += before.values[s] - before.plain_values[s];
  }
  plan.values = values_from(plan.values, iterations);
  return plan;
}

std::vector<double> Controller::doubts(std::span<const Code> state, Stance stance) const {
  const Log& log = estimate_.log();
  require_state(state, log.arities());
  std::vector<double> doubts = estimate_.doubts(state);
  const size_t cell = cell_of(estimate_.features(), log.arities(), state);
  for (int a = 0; a < log.actions(); ++a)
    doubts[a] = std::max(doubts[a], joint_doubt(stance, a, cell));
  return doubts;
}

std::vector<double> Controller::action_values(std::span<const Code> state, Stance stance,
                                              const Plan& plan, std::uint64_t seed) {
  catch_up();
  std::vector<double> values = doubts(state, stance);
  if (stance == Stance::kNeutral) std::ranges::fill(values, 0);
  if (!joint_) {
    const double stake = (stance == Stance::kCautious ? -2 : 2) * estimate_.reward_range();
    for (double& doubt : values) doubt *= stake;
    return rollout_values(estimate_.model(), estimate_.features(), state, values, discount_, seed);
  }
  require(plan.q.size() == joint_->states() * values.size(), "the plan is for other features");
  const size_t cell = cell_of(estimate_.features(), estimate_.log().arities(), state);
  for (size_t a = 0; a < values.size(); ++a) {
    const double q = plan.q[a * joint_->states() + cell];
    values[a] = q + values[a] * (plan.unknown_value - q);
  }
  return values;
}

}  // namespace fsee
