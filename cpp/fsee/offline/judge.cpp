#include "fsee/offline/judge.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/fitted_q/diagnostics.hpp"
#include "fsee/offline/constants.hpp"

namespace fsee {
namespace {

// `width` is the work of a stage at one step, in features.
Schedule schedule_of(const Trajectories& steps, size_t width, double discount) {
  const double affordable =
      fitted::kWindowWork / static_cast<double>(steps.steps() * (width + fitted::kStageOverhead));
  const size_t window = steps.ordered ? static_cast<size_t>(affordable) : 0;
  return {steps, std::max(fitted::kShortestWindow, window), discount};
}

}  // namespace

bool Verdict::is_promising() const {
  return (doubt == Doubt::kNone || doubt == Doubt::kUnordered) &&
         evaluation.gain > offline::kPromisingShare * evaluation.margin;
}

// Steps that followed the rule differ from the others in ways that the features may miss. Fitted
// together, that difference would pass for the effect of the action. Offsets tell it already.
Judge::Judge(const Observations& seen, const LoggedChoices& choices, const Drift& drift,
             const Structure& whole, const Subset& inputs, double discount, int threads)
    : seen_(seen),
      choices_(choices),
      drift_(drift),
      whole_(whole),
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
  // A whole state makes the logging policy's lags needless.
  if (const Subset fewer = joined(whole_.state, common(inputs_, first_features(seen.features())));
      !joint_ && fewer != inputs_)
    joint_ = joint_of(fewer);
}

const Design& Judge::design() {
  if (!design_) {
    const InputValues values = values_of(seen_, inputs_);
    design_ = value_features(seen_, choices_.steps, ActionPrior(choices_.parts), values, whole_,
                             choices_.rule)
                  .design(values, choices_.steps.points(), drift_.features);
  }
  return *design_;
}

std::optional<JointStates> Judge::joint_of(const Subset& inputs) const {
  InputValues values = values_of(seen_, inputs);
  if (drift_.in_actions) values[-1] = drift_.periods;
  return JointStates::of(values, choices_.steps);
}

Verdict Judge::checked(Evaluation found) const {
  Doubt doubt = Doubt::kNone;
  const bool possible =
      found.gain + found.margin >= found.lowest && found.gain - found.margin <= found.highest;
  if (choices_.steps.ordered && (!possible || found.margin > found.highest - found.lowest)) {
    doubt = Doubt::kUnstable;
  } else if (found.unsupported > fitted::kMostUnsupported) {
    doubt = Doubt::kUnsupported;
  }
  return {doubt, std::move(found)};
}

// A table assumes least, but says nothing of what was not tried. Features then fill its gaps, if
// they fit the rest of it.
Verdict Judge::operator()(std::span<const StagedActions> policies) {
  const Trajectories& steps = choices_.steps;
  Verdict tabled{Doubt::kUnfit};
  if (joint_ && !tabled_) {
    const auto table_for = [&](std::span<const double> weights) {
      return std::make_unique<TabularRidge>(joint_.value(), steps.actions, weights);
    };
    tabled_.emplace(bellman_, schedule_of(steps, 0, discount_), table_for, threads_);
  }
  if (tabled_) tabled = checked((*tabled_)(policies));
  if (tabled.doubt == Doubt::kNone) return tabled;

  if (!lacks_fit_) {
    const auto present =
        joint_ ? joint_ : joint_of(common(inputs_, first_features(seen_.features())));
    lacks_fit_ = present && lacks_fit(bellman_, design(), prior_, *present);
  }
  if (*lacks_fit_) return tabled;
  if (!linear_) {
    const auto ridge_for = [&, &features = design()](std::span<const double> weights) {
      return std::make_unique<ActionRidge>(features, prior_, steps.actions, weights);
    };
    linear_.emplace(bellman_, schedule_of(steps, design().width(), discount_), ridge_for, threads_);
  }
  return checked((*linear_)(policies));
}

}  // namespace fsee
