// Tells from an agent's log whether a feature is real-valued (an "amount"), such as a speed or a
// stock, so that nearby values behave alike. Other features are discrete: each value stands alone.
#pragma once

#include "fsee/data/agent_log.hpp"

namespace fsee {

// Whether a feature is real-valued, given its distinct `values`, ascending. Above a handful of
// values, it is if most were reached only once, or if they are closely spaced fractions. Otherwise
// it needs many values, steps of many sizes, and a step size and reward that are smooth in its
// value. So a position in a maze or a state's index counts as discrete.
bool is_amount(const AgentLog& log, int feature, std::span<const double> values);

}  // namespace fsee
