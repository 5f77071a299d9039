// The rule by which the logged actions were chosen, and how often they departed from it.
#pragma once

#include "fsee/fitted_q/feature_map.hpp"

namespace fsee {

// A softmax of the parents' features, mixed with a share of random actions.
struct LoggingRule {
  LoggingRule(const Observations& seen, const Subset& parents);

  Linear logits;
  std::vector<Code> usual;  // the likeliest action at each point
  // The share of other actions, in the half of held-out steps where the rule is surest. Where it is
  // unsure, another action may only be the fit's own mistake.
  double departures = 0;
};

}  // namespace fsee
