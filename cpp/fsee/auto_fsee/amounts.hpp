// Tells from an agent's log whether a feature is an amount, such as a speed or a stock, whose
// neighbouring values are alike. Any other feature is discrete, and each value is learned alone.
#pragma once

#include "fsee/data/agent_log.hpp"

namespace fsee {

// `values` are the feature's distinct values, ascending. It is an amount if most of them were met
// only once, or if they are fractions too close to be a few levels. Otherwise it must have many
// values, move by many different distances, and have outcomes that are smooth in its value. So
// neither a place in a maze nor a state's number is an amount.
bool is_amount(const AgentLog& log, int feature, std::span<const double> values);

}  // namespace fsee
