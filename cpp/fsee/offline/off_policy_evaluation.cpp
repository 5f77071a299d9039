#include "fsee/offline/off_policy_evaluation.hpp"

#include <cmath>
#include <utility>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/base/random.hpp"
#include "fsee/fitted_q/fitted_q_iteration.hpp"
#include "fsee/logger/constants.hpp"
#include "fsee/offline/constants.hpp"
#include "fsee/offline/logged_states.hpp"
#include "fsee/offline/search_log.hpp"

namespace fsee {
namespace {

// Constant actions to try: even quantiles if continuous, or else those of highest mean reward.
std::vector<Code> constant_candidates(const Trajectories& steps, bool amounts) {
  const size_t most = steps.horizon == 1 ? offline::kMostConstants : offline::kMostConstants / 2;
  std::vector<Code> found;
  if (amounts) {
    std::vector<Code> sorted = steps.actions;
    std::ranges::sort(sorted);
    for (size_t k = 0; k < most; ++k)
      found.push_back(sorted[(2 * k + 1) * sorted.size() / (2 * most)]);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
  }
  const std::vector<double> means = steps.means_by_action(steps.rewards);
  for (Code action = 0; action < static_cast<Code>(steps.choices); ++action) {
    if (!std::isnan(means[action])) found.push_back(action);
  }
  std::ranges::stable_sort(found, std::greater(), [&](Code action) { return means[action]; });
  found.resize(std::min(found.size(), most));
  return found;
}

}  // namespace

OffPolicyEvaluation::OffPolicyEvaluation(const Observations& seen, const LoggerFit& logger,
                                         OffPolicySettings settings)
    : seen_(seen),
      logger_(logger),
      settings_(std::move(settings)),
      choices_(seen, logger.logger),
      drift_(choices_, settings_.clocks),
      judge_(seen, choices_, drift_, settings_.whole,
             joined(settings_.whole.state, settings_.other_inputs), settings_.sketch,
             settings_.discount, settings_.threads) {
  require(settings_.discount > 0 && settings_.discount < 1, "the discount must be between 0 and 1");
  // Coverage tracks few columns. The logging policy's go first, as it may be keeping them in range.
  const Subset read = seen.present(logger.logger.inputs());
  const auto moving =
      filtered(concatenated(std::array{read, without(seen.present(settings_.whole.state), read)}),
               [&](int feature) { return !seen.is_static(feature); });
  if (choices_.steps.uncut.size() > 1 && !moving.empty() && !judge_.replays())
    coverage_.emplace(seen, choices_.steps, moving);
}

Doubt OffPolicyEvaluation::doubt() const {
  const Trajectories& steps = choices_.steps;
  // A logging policy that looks deterministic is no obstacle if its propensities say otherwise.
  const auto is_sure = [](double chance) { return chance > 1 - logger::kLeastDepartures / 10; };
  const auto sure = static_cast<double>(std::ranges::count_if(steps.propensities, is_sure));
  if (steps.episodes() < fitted::kFewestEpisodes) return Doubt::kFewEpisodes;
  if (logger_.is_fixed &&
      sure >= (1 - logger::kLeastDepartures) * static_cast<double>(steps.propensities.size()))
    return Doubt::kFixedRule;
  if (settings_.lasting.sways_dynamics) return Doubt::kLastingCause;
  return drift_.fixes_actions ? Doubt::kFixedByTime : Doubt::kNone;
}

Menu OffPolicyEvaluation::menu(const std::vector<Fence>& tails) const {
  if (tails.empty()) return choices_.situation.menu();
  Situation fenced = choices_.situation;
  for (const Fence& fence : tails) fenced.add(fence, values_of(seen_, fence.inputs));
  return fenced.menu();
}

Verdict OffPolicyEvaluation::verdict_on(
    const std::function<StagedActions(size_t fold)>& policy_without, const Given* given) {
  if (doubt() != Doubt::kNone) return {doubt()};
  const bool ordered = choices_.steps.ordered;
  if (!ordered && !logger_.has_habit) return {Doubt::kUnordered};  // no policy to imitate
  std::vector<StagedActions> policies(fitted::kFolds);
  parallel_for(policies.size(), settings_.threads,
               [&](size_t fold, int) { policies[fold] = policy_without(fold); });
  PolicyDepartures departures;
  if (coverage_) {
    departures = given != nullptr ? coverage_->departures_of({&given->wanted, 1}, given->untried)
                                  : coverage_->departures_of(policies, {});
  }
  Verdict verdict =
      departures.share > fitted::kMostUnsupported ? Verdict{Doubt::kUncovered} : judge_(policies);
  verdict.uncovered = std::move(departures.features);
  if (given != nullptr && given->blur && given->blur->is_usable() &&
      verdict.doubt == Doubt::kNone) {
    const Verdict wider = judge_.by(
        verdict.estimator, std::vector(fitted::kFolds, StagedActions{given->blur->choices}));
    if (wider.doubt == Doubt::kNone) given->blur->extrapolate(wider.evaluation, verdict.evaluation);
  }
  verdict.evaluation.margin /= settings_.lasting.within_share;
  if (!ordered && verdict.doubt == Doubt::kNone) verdict.doubt = Doubt::kUnordered;
  return verdict;
}

std::pair<FittedPolicy, Verdict> OffPolicyEvaluation::plan_fitted(const Structure& structure,
                                                                  const Subset& inputs,
                                                                  bool remembers,
                                                                  const std::vector<Fence>& tails) {
  require(within(structure.state, inputs), "a policy must read its state");
  const InputValues values = values_of(seen_, inputs);
  const ActionPrior prior(choices_.parts);
  // Inputs that only the logging policy read get no spline. The new policy may take them far from
  // where the log kept them, and a spline would overfit the few steps there.
  FeatureMap features =
      value_features(seen_, choices_.steps, prior, values, structure, choices_.rule);
  const Design design = features.design(values, choices_.steps.points(), drift_.features);
  const Menu offered = menu(tails);
  const FittedQIteration iteration(judge_.bellman(), design, offered, std::move(features), prior,
                                   settings_.discount);
  FittedPolicy policy = iteration.policy(remembers);
  Verdict verdict =
      verdict_on([&](size_t fold) { return iteration.actions_without(fold, policy.horizon > 1); });
  verdict.novelty = novelty_of(seen_, structure.state);
  return {std::move(policy), std::move(verdict)};
}

std::pair<std::unique_ptr<LogPolicy>, Verdict> OffPolicyEvaluation::plan_on_tables(
    const Log& log, const Network& network, bool remembers, const std::vector<Fence>& tails,
    std::uint64_t seed) {
  const Trajectories& steps = choices_.steps;
  require(steps.choices == log.actions() &&
              std::ranges::max(steps.source) < static_cast<std::int64_t>(log.steps()),
          "the sample is of another log");
  const Menu offered = menu(tails);
  const LoggedStates states(log, network, steps, offered);
  PlanSettings settings{settings_.discount, seed, steps.horizon, states.tried_pairs()};
  auto policy = std::make_unique<LogPolicy>(log, network, settings);
  if (policy->horizon() > 1 && !remembers) {
    PlanSettings blind = settings;
    blind.horizon = 0;
    auto steady = std::make_unique<LogPolicy>(log, network, blind);
    if (!states.need_step(*policy, *steady)) policy = std::move(steady), settings = blind;
  }
  Verdict verdict = verdict_on([&](size_t fold) {
    std::vector<bool> held_out(log.steps());
    for (size_t i = 0; i < steps.steps(); ++i)
      held_out[steps.source[i]] = judge_.bellman().fold_of(i) == fold;
    const Log rest = without_steps(log, held_out);
    return states.actions_of(LogPolicy(rest, network, settings));
  });
  verdict.novelty = novelty_of(seen_, settings_.whole.state);
  return {std::move(policy), std::move(verdict)};
}

Verdict OffPolicyEvaluation::judge(std::span<const int> actions, std::span<const Code> guess) {
  const Trajectories& steps = choices_.steps;
  require(actions.size() == steps.points() && guess.size() == steps.points() &&
              std::ranges::max(actions) < seen_.trajectories().choices &&
              std::ranges::max(guess) < seen_.trajectories().choices,
          "each point needs an action");
  const Situation& situation = choices_.situation;
  std::vector<Code> chosen = choices_.usual;
  Given given{.wanted = {chosen}};
  std::vector<Code>& wanted = given.wanted[0];
  std::vector<int> judged(chosen.size(), kUnknown);
  Random random(0);
  for (size_t i = 0; i < chosen.size(); ++i) {
    const int action = actions[i] == kUnknown ? guess[i] : actions[i];
    if (action >= 0)
      wanted[i] = situation.dithered_choice(i, static_cast<Code>(action), random.uniform());
    if (action >= 0 && situation.was_tried(i, static_cast<Code>(action), true)) {
      chosen[i] = wanted[i], judged[i] = action;
    } else if (i < steps.steps()) {
      given.untried.push_back(static_cast<Row>(i));
    }
  }
  const double untried =
      static_cast<double>(given.untried.size()) / static_cast<double>(steps.steps());
  if (untried > fitted::kMostUnsupported && doubt() == Doubt::kNone)
    return {Doubt::kUnsupported, {.unsupported = untried}};
  if (steps.pooled)
    given.blur.emplace(logger_.logger.amounts, situation, seen_.trajectories().actions, judged,
                       chosen);
  Verdict verdict = verdict_on([&](size_t) { return StagedActions{chosen}; }, &given);
  const auto [lowest, highest] = std::ranges::minmax(steps.rewards);
  verdict.evaluation.margin += untried * (highest - lowest) * steps.mean_length();
  verdict.evaluation.unsupported = std::max(verdict.evaluation.unsupported, untried);
  return verdict;
}

std::optional<ConstantAction> OffPolicyEvaluation::best_constant(const Verdict& policy) {
  if (doubt() != Doubt::kNone || !choices_.steps.ordered) return std::nullopt;
  std::vector<ConstantAction> found;
  const std::vector<Code> no_guess(choices_.steps.points());
  for (const Code action : constant_candidates(seen_.trajectories(), choices_.steps.pooled)) {
    Verdict verdict = judge(std::vector<int>(no_guess.size(), action), no_guess);
    if (verdict.doubt == Doubt::kNone) found.push_back({action, std::move(verdict), NAN, NAN});
  }
  if (found.empty()) return std::nullopt;
  const auto gain = [](const ConstantAction& candidate) {
    return candidate.verdict.evaluation.gain;
  };
  // A standard error comes off each gain, or an action with a noisy estimate would win by luck.
  ConstantAction best = std::ranges::max(found, {}, [&](const ConstantAction& candidate) {
    return gain(candidate) - offline::kPromisingShare * candidate.verdict.evaluation.margin;
  });
  // The best of several close rivals is partly lucky, so its margin gets a Bonferroni correction.
  const auto rivals = std::ranges::count_if(found, [&](const ConstantAction& candidate) {
    return gain(candidate) + candidate.verdict.evaluation.margin >= gain(best);
  });
  const double widening = std::sqrt(1 + std::log(static_cast<double>(rivals)) / 2);
  Evaluation& constant = best.verdict.evaluation;
  if (policy.doubt == Doubt::kNone) {
    std::vector<double> leads = policy.evaluation.scores;
    std::ranges::transform(leads, constant.scores, leads.begin(), std::minus());
    // The lead's margin adds the larger of the two estimates' allowances beyond sampling error.
    const auto extra = [](const Evaluation& estimate) {
      return estimate.margin - margin_of(estimate.scores);
    };
    best.lead = policy.evaluation.gain - constant.gain;
    best.lead_margin =
        widening * margin_of(leads) + std::max(extra(policy.evaluation), extra(constant));
    if (std::ranges::count(leads, 0.0) == std::ssize(leads)) best.lead_margin = 0;
  }
  constant.margin *= widening;
  return best;
}

}  // namespace fsee
