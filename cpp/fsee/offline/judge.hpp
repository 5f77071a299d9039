// Estimates a policy's gain from a sample of a log: by replay, a table or ridge regression.
#pragma once

#include <cmath>

#include "fsee/fitted_q/evaluation.hpp"
#include "fsee/fitted_q/replay.hpp"
#include "fsee/fitted_q/tabular.hpp"
#include "fsee/offline/drift.hpp"

namespace fsee {

// Why a log cannot tell a policy's gain.
enum class Doubt : std::uint8_t {
  kNone,
  kUnordered,
  kFewEpisodes,
  kFixedRule,
  kFixedByTime,
  kUnsupported,
  kUncovered,
  kUnstable,
  kUnfit,
  kLastingCause
};

// The share of episodes that hold a category seen in no other. New episodes meet unknown categories
// about as often (Good, 1953), and there a policy can only guess.
struct Novelty {
  double share = 0;
  double loss = 0;  // in return per episode, if every guess at an unknown label fails
};

Novelty novelty_of(const Observations& seen, const Subset& state);

enum class Estimator : std::uint8_t { kReplay, kTable, kRegression };

struct Verdict {
  Doubt doubt = Doubt::kNone;
  Evaluation evaluation;
  Novelty novelty;   // set for a planned policy; it lowers only the interval's low end
  Subset uncovered;  // the features that the policy drives outside their logged range
  Estimator estimator = Estimator::kRegression;

  // The gain's margin of error; infinite if the log cannot tell the gain.
  double uncertainty() const { return doubt == Doubt::kNone ? evaluation.margin : INFINITY; }
  // Whether the gain exceeds about one standard error, even if the steps' order is unknown.
  // `novelty` is ignored, since imitating the logging policy must also guess at unknown labels.
  bool is_promising() const;
};

// Estimates policies' gains with the estimator that suits the log. Keeps references to arguments.
class PolicyJudge {
 public:
  // Value functions read `inputs`, which must include `whole.state`. For a user's policy, `sketch`
  // is a tree fitted to its actions, whose inputs and thresholds get more features.
  PolicyJudge(const Observations& seen, const LoggedChoices& choices, const Drift& drift,
              const Structure& whole, const Subset& inputs, const ChoiceTree& sketch,
              double discount, int threads);
  PolicyJudge(const PolicyJudge&) = delete;  // members refer to each other
  PolicyJudge& operator=(const PolicyJudge&) = delete;

  const Bellman& bellman() const { return bellman_; }
  bool replays() const { return replay_.has_value(); }
  // `policies` has, for each fold, the actions of the policy that was fitted without that fold.
  Verdict operator()(std::span<const StagedActions> policies);
  // The same, by one estimator; `kUnfit` if the log does not suit it.
  Verdict by(Estimator estimator, std::span<const StagedActions> policies);

 private:
  const Design& design();
  std::optional<JointStates> joint_of(const Subset& inputs) const;
  void fit_prior();
  const Evaluator& table(const JointStates& joint);
  // Whether regression passes a lack-of-fit test against a table, where one can be made.
  bool regression_fits();
  const Evaluator& regression();
  Verdict checked(Evaluation found) const;

  const Observations& seen_;
  const LoggedChoices& choices_;
  const Drift& drift_;
  const Structure& whole_;
  const ChoiceTree& sketch_;
  Subset inputs_;
  double discount_;
  int threads_;
  Bellman bellman_;
  ActionPrior prior_;
  std::optional<Replay> replay_;
  // The members below are built on first use.
  std::optional<Design> design_;
  std::vector<double> scales_;  // the scale of each feature in `design_`
  std::optional<JointStates> joint_;
  std::optional<Evaluator> tabled_, linear_;
  std::optional<bool> lacks_fit_;
};

}  // namespace fsee
