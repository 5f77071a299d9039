// Plans policies from a log, and estimates their gain over the logging policy by cross-fitting.
#pragma once

#include "fsee/fitted_q/policy.hpp"
#include "fsee/offline/blur.hpp"
#include "fsee/offline/coverage.hpp"
#include "fsee/offline/judge.hpp"
#include "fsee/offline/lasting_cause.hpp"
#include "fsee/offline/log_policy.hpp"

namespace fsee {

struct OffPolicySettings {
  Structure whole;      // the state with every lag that matters, even those past `max_lag`
  Subset other_inputs;  // inputs read by the logging policy or by the evaluated policy
  ChoiceTree sketch;    // a tree fitted to a user's policy; one leaf for a planned policy
  Subset clocks;
  LastingCause lasting;
  double discount;
  int threads;
};

// The best constant action, and by how much the evaluated policy's gain exceeds that action's.
struct ConstantAction {
  Code action;
  Verdict verdict;
  double lead, lead_margin;
};

// `seen` and `logger` must outlive this. `seen` must hold every input that is read.
class OffPolicyEvaluation {
 public:
  // Special action codes for `judge`: an unknown action, and one outside the logged range.
  static constexpr int kUnknown = -1, kBeyond = -2;

  OffPolicyEvaluation(const Observations& seen, const LoggerFit& logger,
                      OffPolicySettings settings);

  const Drift& drift() const { return drift_; }
  // Why the log cannot evaluate any policy, or `kNone` if it can.
  Doubt doubt() const;

  // Plans by fitted Q iteration. A policy that `remembers` past steps may read the time step too.
  // Here and below, the plan heeds the fences `tails` besides the logging policy's.
  std::pair<FittedPolicy, Verdict> plan_fitted(const Structure& structure, const Subset& inputs,
                                               bool remembers, const std::vector<Fence>& tails);
  // Plans on a tabular model. `seen` must be a sample of `log`, which must outlive the policy.
  std::pair<std::unique_ptr<LogPolicy>, Verdict> plan_on_tables(const Log& log,
                                                                const Network& network,
                                                                bool remembers,
                                                                const std::vector<Fence>& tails,
                                                                std::uint64_t seed);
  // Evaluates a policy given as an action for each state. An untried action is replaced by the
  // logging policy's, and the interval allows for any reward there. `guess` fills in `kUnknown`s.
  Verdict judge(std::span<const int> actions, std::span<const Code> guess);
  // The best single action to take everywhere; nothing if no action was tried nearly everywhere.
  std::optional<ConstantAction> best_constant(const Verdict& policy);

 private:
  // What is known of a given policy, besides the actions with which it is evaluated.
  struct Given {
    StagedActions wanted;      // the policy before its untried actions were replaced
    std::vector<Row> untried;  // the steps at which they were, ascending
    std::optional<WiderBlur> blur;
  };

  // The actions that a plan may take in each state.
  Menu menu(const std::vector<Fence>& tails) const;
  // Evaluates the folds' policies. `given` is null for a planned policy.
  Verdict verdict_on(const std::function<StagedActions(size_t fold)>& policy_without,
                     const Given* given = nullptr);

  const Observations& seen_;
  const LoggerFit& logger_;
  OffPolicySettings settings_;
  LoggedChoices choices_;
  Drift drift_;
  PolicyJudge judge_;
  std::optional<StateCoverage> coverage_;
};

}  // namespace fsee
