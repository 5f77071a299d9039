// Plans policies from a log, and estimates their gain over the logging policy by cross-fitting.
#pragma once

#include "fsee/fitted_q/policy.hpp"
#include "fsee/offline/coverage.hpp"
#include "fsee/offline/judge.hpp"
#include "fsee/offline/lasting_cause.hpp"
#include "fsee/offline/log_policy.hpp"

namespace fsee {

struct OffPolicySettings {
  Structure whole;      // the state with every lag that matters, even any the policy may not read
  Subset other_inputs;  // read by the logging policy, or by the policy that is judged
  ChoiceTree sketch;    // fitted to a user's policy; a single leaf if fsee plans the policy
  Subset clocks;
  LastingCause lasting;
  double discount;
  int threads;
};

// The best action to take everywhere, and by how much a policy leads it.
struct ConstantAction {
  Code action;
  Verdict verdict;
  double lead, lead_margin;
};

// `seen` and `logger` must outlive this. `seen` must hold every input that is read.
class OffPolicyEvaluation {
 public:
  // Codes in the `actions` of `judge`: an unknown action, and one outside the logged range.
  static constexpr int kUnknown = -1, kBeyond = -2;

  OffPolicyEvaluation(const Observations& seen, const LoggerFit& logger,
                      OffPolicySettings settings);

  const Drift& drift() const { return drift_; }
  // Why the log can judge no policy at all, or `kNone`.
  Doubt doubt() const;

  // Plans by fitted Q iteration. A policy that `remembers` past steps may read the time step too.
  std::pair<FittedPolicy, Verdict> plan_fitted(const Structure& structure, const Subset& inputs,
                                               bool remembers);
  // Plans on a tabular model. `seen` must be a sample of `log`, which must outlive the policy.
  std::pair<std::unique_ptr<LogPolicy>, Verdict> plan_on_tables(const Log& log,
                                                                const Network& network,
                                                                bool remembers, std::uint64_t seed);
  // Judges an action for each point. An untried action is replaced by the logging policy's, and the
  // interval allows for any reward there. `guess` fills in the `kUnknown` actions.
  Verdict judge(std::span<const int> actions, std::span<const Code> guess);
  // The best single action to take everywhere; nothing if no action was tried nearly everywhere.
  std::optional<ConstantAction> best_constant(const Verdict& policy);

 private:
  // `wanted`, if not null, is the policy before its `untried` steps took the logging policy's
  // action.
  Verdict verdict_on(const std::function<StagedActions(size_t fold)>& policy_without,
                     const StagedActions* wanted = nullptr, std::span<const Row> untried = {});

  const Observations& seen_;
  const LoggerFit& logger_;
  OffPolicySettings settings_;
  LoggedChoices choices_;
  Drift drift_;
  PolicyJudge judge_;
  std::optional<StateCoverage> coverage_;
};

}  // namespace fsee
