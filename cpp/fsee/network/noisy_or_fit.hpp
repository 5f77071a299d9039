// Fits a noisy-OR to a binary feature's next values, by expectation maximisation.
#pragma once

#include "fsee/model/noisy_or.hpp"

namespace fsee {

struct NoisyOrFit {
  NoisyOr model;
  double loss = 0;  // minus the log-likelihood, in nats
};

// The event is the rarer next value of `feature` at `steps`, which must have both. At most `most`
// of the binary features `flags` stay causes: those that account for the most events.
NoisyOrFit fit_noisy_or(const Log& log, int feature, std::span<const Row> steps,
                        const Subset& flags, size_t most);

}  // namespace fsee
