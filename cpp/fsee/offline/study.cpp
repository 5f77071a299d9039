#include "fsee/offline/study.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/fitted_q/constants.hpp"
#include "fsee/fitted_q/diagnostics.hpp"
#include "fsee/fitted_q/features.hpp"
#include "fsee/fitted_q/iteration.hpp"
#include "fsee/offline/log_policy.hpp"

namespace fsee {
namespace {

Log without_steps(const Log& log, const std::vector<bool>& left_out) {
  Log rest(log.arities(), log.actions());
  std::vector<Code> states;
  std::vector<Code> next_states;
  std::vector<Code> actions;
  std::vector<Code> endings;
  std::vector<double> rewards;
  std::vector<Code> state(log.features());
  for (size_t step = 0; step < log.steps(); ++step) {
    if (left_out[step]) continue;
    log.read_state(step, state);
    states.insert(states.end(), state.begin(), state.end());
    log.read_next_state(step, state);
    next_states.insert(next_states.end(), state.begin(), state.end());
    actions.push_back(log.action(step));
    endings.push_back(log.endings()[step]);
    rewards.push_back(log.total_rewards()[step]);
  }
  rest.append(states, actions, rewards, next_states, endings);
  return rest;
}

}  // namespace

Study::Study(const Observations& seen, Structure whole, const Subset& rule_parents, double discount,
             int threads)
    : seen_(seen),
      whole_(std::move(whole)),
      inputs_(joined(whole_.state, rule_parents)),
      rule_(seen, rule_parents),
      bellman_(seen.trajectories(), rule_.usual),
      discount_(discount),
      threads_(threads) {
  require(discount > 0 && discount < 1, "the discount must be between 0 and 1");
  const Trajectories& steps = seen.trajectories();
  if (steps.propensities.empty() || steps.horizon == 1) return;
  const InputValues values = values_of(seen, inputs_);
  const Design design =
      value_features(seen, values, whole_, rule_.logits).design(values, steps.points());
  if (is_confounded(bellman_, design, ActionPrior(seen.action_parts(), rule_.usual)))
    bellman_.carry_weights_forward();
}

// Propensities say for themselves whether other actions had a chance.
bool Study::rule_is_fixed() const {
  const std::vector<double>& propensities = seen_.trajectories().propensities;
  const auto is_sure = [](double chance) { return chance > 1 - fitted::kLeastDepartures / 10; };
  return rule_.departures < fitted::kLeastDepartures &&
         2 * std::ranges::count_if(propensities, is_sure) >= std::ssize(propensities);
}

Verdict Study::verdict_on(const PolicyWithout& policy_without) const {
  const Trajectories& steps = seen_.trajectories();
  if (!steps.ordered) return {Doubt::kUnordered};
  if (steps.episodes() < fitted::kFewestEpisodes) return {Doubt::kFewEpisodes};
  if (rule_is_fixed()) return {Doubt::kFixedRule};

  std::vector<StagedActions> policies(fitted::kFolds);
  parallel_for(policies.size(), threads_,
               [&](size_t fold, int) { policies[fold] = policy_without(fold); });
  const auto judged = [&](const SmootherFor& smoother_for) {
    const Evaluation found = evaluate(bellman_, smoother_for, policies, threads_);
    const bool possible =
        found.gain + found.margin >= found.lowest && found.gain - found.margin <= found.highest;
    if (!possible || found.margin > found.highest - found.lowest) return Verdict{Doubt::kUnstable};
    return Verdict{
        found.unsupported > fitted::kMostUnsupported ? Doubt::kUnsupported : Doubt::kNone, found};
  };

  // A table assumes least, but says nothing of what was not tried. Features then fill its gaps, if
  // they fit the rest of it.
  const auto joint_of = [&](const Subset& inputs) {
    return JointStates::of(values_of(seen_, inputs), steps);
  };
  const Subset present = common(inputs_, first_features(seen_.features()));
  std::optional<JointStates> joint = joint_of(inputs_);
  if (!joint) joint = joint_of(joined(whole_.state, present));  // a whole state makes lags needless
  Verdict tabled{Doubt::kUnfit};
  if (joint) {
    tabled = judged([&](std::span<const double> weights) {
      return std::make_unique<TabularRidge>(joint.value(), steps.actions, weights);
    });
    if (tabled.doubt == Doubt::kNone) return tabled;
  }
  const InputValues values = values_of(seen_, inputs_);
  const Design design =
      value_features(seen_, values, whole_, rule_.logits).design(values, steps.points());
  // Steps that followed the rule differ from the others in ways that the features may miss. Fitted
  // together, that difference would pass for the effect of the action.
  const ActionPrior prior(seen_.action_parts(), rule_.usual);
  if (!joint) joint = joint_of(present);
  if (joint && lacks_fit(bellman_, design, prior, *joint)) return tabled;
  return judged([&](std::span<const double> weights) {
    return std::make_unique<ActionRidge>(design, prior, steps.actions, weights);
  });
}

std::pair<FittedPolicy, Verdict> Study::fit(const Structure& structure, const Subset& inputs,
                                            bool judged) const {
  require(within(structure.state, inputs), "a policy must read its state");
  const InputValues values = values_of(seen_, inputs);
  FeatureMap features = value_features(seen_, values, structure, rule_.logits);
  const Design design = features.design(values, seen_.trajectories().points());
  const ActionPrior prior(seen_.action_parts());
  const Iteration iteration(bellman_, design, prior, discount_);
  FittedPolicy policy = iteration.policy(std::move(features));
  const auto policy_without = [&](size_t fold) { return iteration.actions_without(fold); };
  return {std::move(policy), judged ? verdict_on(policy_without) : Verdict()};
}

FittedPolicy Study::plan(const Structure& structure, const Subset& inputs) const {
  return fit(structure, inputs, false).first;
}

std::pair<FittedPolicy, Verdict> Study::plan_and_judge(const Structure& structure,
                                                       const Subset& inputs) const {
  return fit(structure, inputs, true);
}

Verdict Study::judge(const Log& log, const Network& network, std::uint64_t seed) const {
  const Trajectories& steps = seen_.trajectories();
  require(steps.choices == log.actions() &&
              std::ranges::max(steps.source) < static_cast<std::int64_t>(log.steps()),
          "the sample is of another log");
  return verdict_on([&](size_t fold) {
    std::vector<bool> held_out(log.steps());
    for (size_t i = 0; i < steps.steps(); ++i)
      held_out[steps.source[i]] = bellman_.fold_of(i) == fold;
    const Log rest = without_steps(log, held_out);
    const LogPolicy policy(rest, network, discount_, seed);
    std::vector<Code> states;
    std::vector<Code> state(log.features());
    for (size_t i = 0; i < steps.points(); ++i) {
      i < steps.steps() ? log.read_state(steps.source[i], state)
                        : log.read_next_state(steps.source[i], state);
      states.insert(states.end(), state.begin(), state.begin() + policy.width());
    }
    return StagedActions{policy.act(states, steps.points())};
  });
}

}  // namespace fsee
