// Tests whether a discrete state is Markov, or earlier steps predict outcomes beyond it.
#pragma once

#include "fsee/data/observations.hpp"
#include "fsee/network/network.hpp"

namespace fsee {

// For the reward, termination and each state feature, finds a lagged input, if any, that predicts
// it beyond its parents and the action. `seen` is a sample of `log` that supplies the steps' order
// and the inputs' numbering; its feature columns are not read.
Subset refuting_lags(const Log& log, const Network& network, const Observations& seen,
                     int feature_lags, int action_lags, int threads);

}  // namespace fsee
