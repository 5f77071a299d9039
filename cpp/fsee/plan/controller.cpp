#include "fsee/plan/controller.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/plan/expectation.hpp"
#include "fsee/plan/rollout.hpp"
#include "fsee/plan/value_iteration.hpp"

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
  // A fixed log cannot make up for their noise by exploring. So there they count for less, unless
  // they are needed for an ending or for a reward that is only roughly fitted.
  const bool well_fitted =
      network.reward_is_sum && network.reward_sum.exact && !log.ever_terminated();
  cautious_trust_ = well_fitted ? 20 : 1;
  constexpr double kSteerable = 0.25;
  covers_ = cover && accuracy >= kSteerable;
  // Counts must outweigh the model to correct it, but only a small space can afford that many.
  const double pairs = cell_count(features, log.arities()) * log.actions();
  joint_enough_ += std::min(model_weight_, 4 * std::sqrt(static_cast<double>(steps)) / pairs);
  if (pairs > kMostPairs) return;
  const FactoredMdp model = estimate_.model();
  operations_ = Expectation(model, features).operations();
  if (operations_ > kMostOperations) return;
  // They say little too while the reward is unexplained noise.
  const double noise = joint_.emplace(log, features).reward_noise();
  if (network.reward_parents().empty() && !log.ever_terminated() &&
      noise > estimate_.reward_deviation() / 2) {
    constexpr double kMany = 200;
    model_weight_ += kMany;
  }
}

bool Controller::catch_up() {
  const bool new_state = joint_ && joint_->catch_up() && covers_;
  return estimate_.catch_up() || new_state;
}

// The standard errors of the rewards, by action and state, added or taken off. They are measured
// from that of a usual step, or they would pay for dragging an episode out, or for ending it.
std::vector<double> Controller::margins(Stance stance, const JointCounts& joint) const {
  const Log& log = estimate_.log();
  const size_t states = joint.states();
  if (stance == Stance::kNeutral) return std::vector<double>(states * log.actions());
  const auto steps = static_cast<double>(log.steps());
  const double daring = stance == Stance::kCautious ? -1 : std::sqrt(std::log(steps) / 3);
  const double noise = daring * joint.reward_noise();
  std::vector<double> margins = estimate_.margins(daring);
  double usual = 0;
  for (int action = 0; action < log.actions(); ++action) {
    for (size_t s = 0; s < states; ++s) {
      const double visits = joint.visits(action, s);
      const double own = noise / std::sqrt(visits + model_weight_ + 1);
      double& margin = margins[action * states + s];
      if (std::abs(own) > std::abs(margin)) margin = own;
      usual += margin * visits / steps;
    }
  }
  for (double& margin : margins) margin -= usual;
  return margins;
}

// A state that was seldom met leaves the cautious to trust the tables. But if it was met often and
// an action never taken, whoever made the log may have known better.
double Controller::joint_doubt(Stance stance, int action, size_t state) const {
  if (!joint_ || (stance != Stance::kCautious && !covers_)) return 0;
  const Row count = joint_->visits(action, state);
  if (stance != Stance::kCautious) return doubt_after(count, joint_enough_);
  const int actions = estimate_.log().actions();
  double visits = 0;
  for (int a = 0; a < actions; ++a) visits += joint_->visits(a, state);
  constexpr double kOften = 10;  // visits for each action; fewer leave some untried by chance
  return doubt_after(count, kEnoughIfCertain) *
         std::pow(std::min(1.0, visits / actions / kOften), 4);
}

// The model's own worst state may owe its value to an action that was never tried. So to the
// cautious, full doubt risks the lowest reward for good, while slight doubt risks little of that.
double Controller::abyss(Stance stance) const {
  return stance == Stance::kCautious ? estimate_.reward_range() / (1 - discount_) : 0;
}

Plan Controller::plan(Stance stance, const Plan& before, size_t iterations) {
  catch_up();
  if (!joint_) return {};
  const JointCounts& joint = *joint_;
  const FactoredMdp model = estimate_.model();
  const double range = estimate_.reward_range();
  const size_t states = joint.states();
  Plan plan;
  plan.q.resize(states * model.actions());
  std::vector<double> doubts;
  const std::vector<double> margins = this->margins(stance, joint);
  const double abyss = this->abyss(stance);
  const double weight = model_weight_ * (stance == Stance::kCautious ? cautious_trust_ : 1);
  const auto adjust = [&](int action, std::span<const double> values, std::span<double> q) {
    joint.blend(action, values, discount_, weight, q);
    for (size_t s = 0; s < states; ++s) q[s] += margins[action * states + s];
    std::ranges::copy(q, &plan.q[action * states]);
    for (size_t s = 0; s < states && !doubts.empty(); ++s) {
      const double doubt = doubts[action * states + s];
      q[s] += doubt * (plan.unknown_value - doubt * abyss - q[s]);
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
    const double tolerance = std::max(1e-4 * range, 1e-300);  // tiny rewards would round it to 0
    return solve(model, {discount_, 0, tolerance, kMemoryBudget}, guidance).values;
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
  if (before.values.size() == states && before.plain_values.size() == states) {
    for (size_t s = 0; s < states; ++s) plan.values[s] += before.values[s] - before.plain_values[s];
  }
  plan.values = values_from(plan.values, iterations);
  return plan;
}

std::vector<double> Controller::doubts(std::span<const Code> state, Stance stance) const {
  const Log& log = estimate_.log();
  require_state(state, log.arities());
  std::vector<double> doubts = estimate_.doubts(state);
  const size_t cell = cell_of(estimate_.features(), log.arities(), state);
  for (int a = 0; a < log.actions(); ++a) {
    doubts[a] = std::max(doubts[a], joint_doubt(stance, a, cell));
  }
  return doubts;
}

std::vector<double> Controller::action_values(std::span<const Code> state, Stance stance,
                                              const Plan& plan, std::uint64_t seed) {
  catch_up();
  std::vector<double> values = doubts(state, stance);
  if (stance == Stance::kNeutral) std::ranges::fill(values, 0);
  if (!joint_) {
    const double stake = (stance == Stance::kCautious ? -2 : 2) * estimate_.reward_range();
    for (double& doubt : values) doubt *= stake - doubt * abyss(stance);
    return rollout_values(estimate_.model(), estimate_.features(), state, values, discount_, seed);
  }
  require(plan.q.size() == joint_->states() * values.size(), "the plan is for other features");
  const size_t cell = cell_of(estimate_.features(), estimate_.log().arities(), state);
  for (size_t a = 0; a < values.size(); ++a) {
    const double q = plan.q[a * joint_->states() + cell];
    values[a] = q + values[a] * (plan.unknown_value - values[a] * abyss(stance) - q);
  }
  return values;
}

}  // namespace fsee
