// One log's policy and the verdict on it, from what its search found.
#pragma once

#include "fsee/fitted_q/evaluation.hpp"
#include "fsee/fitted_q/logging_rule.hpp"
#include "fsee/fitted_q/policy.hpp"
#include "fsee/fitted_q/structure.hpp"
#include "fsee/search/network.hpp"

namespace fsee {

// Why a log cannot tell a policy's gain.
enum class Doubt : std::uint8_t {
  kNone,
  kUnordered,
  kFewEpisodes,
  kFixedRule,
  kUnsupported,
  kUnstable,
  kUnfit
};

struct Verdict {
  Doubt doubt = Doubt::kNone;
  Evaluation evaluation;
};

// The observations must outlive this, and hold the features that its arguments read.
class Study {
 public:
  // `whole` is for the evaluator. It should have every lag that matters, even where the policy may
  // not, since the logging policy may have read them.
  Study(const Observations& seen, Structure whole, const Subset& rule_parents, double discount,
        int threads);

  // Whether the log all but always followed one rule, and so says nothing of other actions.
  bool rule_is_fixed() const;

  FittedPolicy plan(const Structure& structure, const Subset& inputs) const;
  std::pair<FittedPolicy, Verdict> plan_and_judge(const Structure& structure,
                                                  const Subset& inputs) const;
  // Of the `LogPolicy` on a narrowed log, of which the observations are a sample.
  Verdict judge(const Log& log, const Network& network, std::uint64_t seed) const;

 private:
  using PolicyWithout = std::function<StagedActions(size_t fold)>;

  std::pair<FittedPolicy, Verdict> fit(const Structure& structure, const Subset& inputs,
                                       bool judged) const;
  Verdict verdict_on(const PolicyWithout& policy_without) const;

  const Observations& seen_;
  Structure whole_;
  Subset inputs_;  // of the evaluator
  LoggingRule rule_;
  Bellman bellman_;
  double discount_;
  int threads_;
};

}  // namespace fsee
