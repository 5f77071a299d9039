// Finds when an environment with real states changed, by comparing steps with their neighbours.
#pragma once

#include "fsee/data/agent_log.hpp"

namespace fsee {

// The one of the ascending steps `splits` at which the reward, termination or the dynamics of
// `features` changed; 0 if none did. A better policy visits new states, where any model errs. So
// a step counts only if its nearest step of the other period is nearer than that of its own: under
// the same rules, that nearer step would tell its outcome at least as well.
size_t real_change_point(const AgentLog& log, const Subset& features,
                         std::span<const size_t> splits);

}  // namespace fsee
