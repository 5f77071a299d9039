// Tests whether a discrete state is Markov, or earlier steps predict outcomes beyond it.
#pragma once

#include "fsee/data/observations.hpp"
#include "fsee/network/network.hpp"

namespace fsee {

// The superset test, with lags for candidates: for the reward, termination and each necessary
// feature, the lag that refutes its parents and the action, if any does. `seen` is a sample of
// `log`, and gives the lags their numbers. Its columns are not read.
Subset refuting_lags(const Log& log, const Network& network, const Observations& seen,
                     int feature_lags, int action_lags, int threads);

}  // namespace fsee
