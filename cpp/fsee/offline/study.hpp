// One log's policies and the verdicts on them, from what its search found.
#pragma once

#include "fsee/fitted_q/policy.hpp"
#include "fsee/offline/judge.hpp"
#include "fsee/offline/lasting_cause.hpp"
#include "fsee/offline/log_policy.hpp"

namespace fsee {

struct StudySettings {
  Structure whole;  // with every lag that matters, even where the policy may not read it
  Subset also;      // other inputs that the logging policy, or one that is judged, reads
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

// The observations and the logger must outlive this. The former hold every input that is read.
class Study {
 public:
  // In a policy that is given by point: an action that is not known, and one past those logged.
  static constexpr int kUnknown = -1, kBeyond = -2;

  Study(const Observations& seen, const LoggerFit& logger, StudySettings settings);

  const Drift& drift() const { return drift_; }
  // What keeps the log from judging any policy.
  Doubt doubt() const;

  // If the policy `remembers`, it may as well read the step of the episode.
  std::pair<FittedPolicy, Verdict> plan_fitted(const Structure& structure, const Subset& inputs,
                                               bool remembers);
  // On a narrowed log, of which the observations are a sample.
  std::pair<std::unique_ptr<LogPolicy>, Verdict> plan_on_tables(const Log& log,
                                                                const Network& network,
                                                                bool remembers, std::uint64_t seed);
  // Where an action was not tried, the logging policy's stands in, and the interval allows for any
  // reward. `guess` gives the actions that are not known.
  Verdict judge(std::span<const int> actions, std::span<const Code> guess);
  // Nothing if no action was tried nearly everywhere.
  std::optional<ConstantAction> best_constant(const Verdict& policy);

 private:
  Verdict verdict_on(const std::function<StagedActions(size_t fold)>& policy_without);

  const Observations& seen_;
  const LoggerFit& logger_;
  StudySettings settings_;
  LoggedChoices choices_;
  Drift drift_;
  PolicyJudge judge_;
};

}  // namespace fsee
