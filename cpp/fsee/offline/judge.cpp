#include "fsee/offline/judge.hpp"

#include <cmath>

#include "fsee/base/indexing.hpp"
#include "fsee/fitted_q/diagnostics.hpp"
#include "fsee/fitted_q/gaps.hpp"
#include "fsee/fitted_q/prior_search.hpp"
#include "fsee/offline/constants.hpp"

namespace fsee {
namespace {

// The longest evaluation window that the work budget allows, with `width` features per step.
Schedule schedule_of(const Trajectories& steps, size_t width, double discount) {
  const double affordable =
      fitted::kWindowWork / static_cast<double>(steps.steps() * (width + fitted::kStageOverhead));
  const size_t window = steps.ordered ? static_cast<size_t>(affordable) : 0;
  return {steps, std::max(fitted::kShortestWindow, window), discount};
}

// A step function at each of a policy's main thresholds. The policy's values jump there, and its
// visits pile up there, as at a cap on spending. Splines would smear both, and so bias its gain.
std::vector<std::vector<double>> threshold_features(const ChoiceTree& policy,
                                                    const InputValues& values) {
  std::vector<std::vector<double>> features;
  for (const Branch& branch : policy.nodes) {
    if (branch.children() == 0 || branch.labels) continue;
    auto above = mapped(values.at(branch.input),
                        [&](double value) { return static_cast<double>(branch.child_of(value)); });
    if (std::ranges::find(features, above) == features.end()) features.push_back(std::move(above));
    if (features.size() == offline::kMostThresholds) break;
  }
  return features;
}

// Centred indicators of the logging policy's likeliest action, `lag` steps before each state. If
// the system itself jumps at that policy's thresholds, the action then taken would get the credit.
std::vector<std::vector<double>> earlier_habit_features(const Observations& seen,
                                                        std::span<const Code> usual, int lag) {
  const std::vector<double> earlier = seen.lagged({usual.begin(), usual.end()}, lag);
  std::vector<std::vector<double>> features;
  for (const int action : commonest_codes(usual, fitted::kMostChances)) {
    auto& flags = features.emplace_back(
        mapped(earlier, [&](double was) { return was == action ? 1.0 : 0.0; }));
    for (const double mean = mean_of(flags); double& flag : flags) flag -= mean;
  }
  return features;
}

}  // namespace

Novelty novelty_of(const Observations& seen, const Subset& state) {
  const Trajectories& steps = seen.trajectories();
  std::vector<bool> novel(steps.episodes());
  for (const int input : state) {
    if (!seen.has_labels(input) || seen.lag_of(input) > 0 || seen.is_static(input)) continue;
    const Observed column = seen.read(input);
    std::map<double, Row> only;  // by label, its only episode, or kNone if it has several
    for (size_t i = 0; i < steps.steps(); ++i) {
      if (std::isnan(column.values[i])) continue;
      Row& episode = only.try_emplace(column.values[i], steps.episode[i]).first->second;
      if (episode != steps.episode[i]) episode = Trajectories::kNone;
    }
    for (const auto& [label, episode] : only) {
      if (episode != Trajectories::kNone) novel[episode] = true;
    }
  }
  // At worst, an episode with an unseen label earns the median reward for the longest length.
  std::vector<double> rewards = steps.rewards;
  std::ranges::nth_element(rewards, rewards.begin() + std::ssize(rewards) / 2);
  const double stuck = rewards[rewards.size() / 2] * static_cast<double>(steps.uncut.size());
  const double share =
      static_cast<double>(std::ranges::count(novel, true)) / static_cast<double>(novel.size());
  return {share, share * std::max(0.0, steps.logged_return - stuck)};
}

bool Verdict::is_promising() const {
  return (doubt == Doubt::kNone || doubt == Doubt::kUnordered) &&
         evaluation.gain > offline::kPromisingShare * evaluation.margin;
}

// Steps that took the logging policy's likeliest action differ from the others in ways that the
// features may miss. That would pass for the action's effect, so each kind has its own
// coefficients. Continuous actions are already offsets from the likeliest, and need no second set.
PolicyJudge::PolicyJudge(const Observations& seen, const LoggedChoices& choices, const Drift& drift,
                         const Structure& whole, const Subset& inputs, const ChoiceTree& sketch,
                         double discount, int threads)
    : seen_(seen),
      choices_(choices),
      drift_(drift),
      whole_(whole),
      sketch_(sketch),
      inputs_(inputs),
      discount_(discount),
      threads_(threads),
      bellman_(choices.steps, choices.usual),
      prior_(choices.parts, choices.steps.pooled ? std::span<const Code>() : choices.usual) {
  const Trajectories& steps = choices.steps;
  if (!steps.propensities.empty() && steps.horizon != 1 &&
      is_confounded(bellman_, design(), prior_))
    bellman_.carry_weights_forward();
  joint_ = joint_of(inputs_);
  // If states recur too seldom for a table, retry without lags that the Markov state does not need.
  if (const Subset fewer = joined(whole_.state, seen.present(inputs_)); !joint_ && fewer != inputs_)
    joint_ = joint_of(fewer);
  // Replay tracks all columns if it can: one irrelevant in the log may matter under a new policy.
  for (const Subset& tracked : {joined(whole.state, seen.added()), whole.state}) {
    if (joint_ || replay_ || tracked.size() > kMostDimensions) continue;
    std::vector<Observed> columns;
    for (const int input : tracked) columns.push_back(seen.read(input));
    if (auto replay = Replay::of(steps, columns)) replay_.emplace(std::move(*replay));
  }
}

const Design& PolicyJudge::design() {
  if (!design_) {
    const InputValues values = values_of(seen_, inputs_);
    // Every input gets a spline: a policy's value can be nonlinear in anything the policy reads.
    const FeatureMap map = value_features(seen_, choices_.steps, ActionPrior(choices_.parts),
                                          values, whole_, choices_.rule, inputs_, sketch_.inputs());
    std::vector<std::vector<double>> extra = drift_.features;
    std::ranges::move(threshold_features(sketch_, values), std::back_inserter(extra));
    for (const int input : choices_.steps.pooled ? Subset() : whole_.state) {
      if (seen_.column_of(input) == seen_.features())
        std::ranges::move(earlier_habit_features(seen_, choices_.usual, seen_.lag_of(input)),
                          std::back_inserter(extra));
    }
    // Missing values are imputed only outside the state, whose selection has already tested lags.
    for (const int input : without(seen_.present(inputs_), whole_.state)) {
      if (!seen_.has_labels(input))
        std::ranges::move(gap_features(choices_.steps, values.at(input)),
                          std::back_inserter(extra));
    }
    design_ = map.design(values, choices_.steps.points(), extra);
    scales_ = map.features.weights;
  }
  return *design_;
}

std::optional<JointStates> PolicyJudge::joint_of(const Subset& inputs) const {
  if (drift_.by_cohort) return std::nullopt;
  InputValues values = values_of(seen_, inputs);
  if (drift_.in_actions) values[-1] = drift_.periods;
  return JointStates::of(values, choices_.steps);
}

// Fits the prior variances to the values of the logging policy's likeliest actions, since noise in
// per-action coefficients compounds over many steps. They are floored, to keep intervals honest.
void PolicyJudge::fit_prior() {
  const Trajectories& steps = choices_.steps;
  const std::vector<double> weights = bellman_.weights(false, {});
  const WeightedSteps weighted{steps.actions, weights,
                               cell_grams(design(), prior_, steps.actions, weights)};
  const ActionRidge pilot(design(), prior_, weighted.grams);
  std::vector<double> values(steps.points());
  std::vector<double> targets;
  const size_t backups =
      std::min<size_t>(fitted::kPilotBackups, steps.horizon > 0 ? steps.horizon : kMaxRows);
  for (size_t done = 0; done < backups; ++done) {
    targets = bellman_.targets(values, 1);
    const Smoothed fit(pilot, steps.actions, weights, targets);
    values = fit.at(pilot, choices_.usual);
    fit.bound(values);
  }
  prior_.multiples.assign(design().width(), 1);
  prior_ = likeliest_prior(design(), scales_, prior_, weighted, targets);
  for (double& multiple : prior_.multiples)
    multiple = std::max(multiple, fitted::kLeastJudgedMultiple);
  prior_.shared_multiples = finer_shrunk(scales_, design().width(), fitted::kJudgedSharedMultiple);
}

Verdict PolicyJudge::checked(Evaluation found) const {
  Doubt doubt = Doubt::kNone;
  const bool possible = found.gain + found.margin / 2 >= found.lowest &&
                        found.gain - found.margin / 2 <= found.highest;
  if (found.unsupported > fitted::kMostUnsupported) {
    doubt = replay_ ? Doubt::kUnstable : Doubt::kUnsupported;
  } else if (choices_.steps.ordered && (!possible || found.margin > found.highest - found.lowest)) {
    doubt = Doubt::kUnstable;
  }
  return {doubt, std::move(found)};
}

const Evaluator& PolicyJudge::table(const JointStates& joint) {
  if (!tabled_) {
    const auto table_for = [&](std::span<const double> weights) {
      return std::make_unique<TabularRidge>(joint, choices_.steps.actions, weights);
    };
    tabled_.emplace(bellman_, schedule_of(choices_.steps, 0, discount_), table_for, threads_);
  }
  return *tabled_;
}

bool PolicyJudge::regression_fits() {
  if (!lacks_fit_) {
    const auto present = joint_ ? joint_ : joint_of(seen_.present(inputs_));
    lacks_fit_ = present && lacks_fit(bellman_, design(), prior_, *present);
  }
  return !*lacks_fit_;
}

const Evaluator& PolicyJudge::regression() {
  const Trajectories& steps = choices_.steps;
  if (!linear_) {
    if (steps.horizon != 1) fit_prior();
    const auto ridge_for = [&, &features = design()](std::span<const double> weights) {
      return std::make_unique<ActionRidge>(features, prior_, steps.actions, weights);
    };
    linear_.emplace(bellman_, schedule_of(steps, design().width(), discount_), ridge_for, threads_);
  }
  return *linear_;
}

Verdict PolicyJudge::by(Estimator estimator, std::span<const StagedActions> policies) {
  Verdict verdict{Doubt::kUnfit};
  if (estimator == Estimator::kReplay && replay_) verdict = checked((*replay_)(policies));
  if (estimator == Estimator::kTable && joint_) verdict = checked(table(*joint_)(policies));
  if (estimator == Estimator::kRegression) verdict = checked(regression()(policies));
  verdict.estimator = estimator;
  return verdict;
}

// Uses replay if it was set up, and otherwise a Q table, which assumes least. A table's weights can
// pile up on a few steps and leave it unclear. Regression then replaces it if twice as sharp.
Verdict PolicyJudge::operator()(std::span<const StagedActions> policies) {
  if (replay_) return by(Estimator::kReplay, policies);
  Verdict tabled = by(Estimator::kTable, policies);
  if (std::abs(tabled.evaluation.gain) > tabled.uncertainty() || !regression_fits()) return tabled;
  Verdict linear = by(Estimator::kRegression, policies);
  return 2 * linear.uncertainty() <= tabled.uncertainty() ? linear : tabled;
}

}  // namespace fsee
