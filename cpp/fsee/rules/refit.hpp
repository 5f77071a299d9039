// New weights for a trained machine's clauses. A machine weighs a clause for its own class alone,
// by steps of one, and short clauses lose accuracy there and not in what they describe.
#pragma once

#include <optional>

#include "fsee/rules/scorecard.hpp"
#include "fsee/tsetlin/examples.hpp"

namespace fsee {

// Whole-number weights for each distinct clause and each class, by softmax regression on rows drawn
// by `weights`. Most are zero, and are left out. Each class's base is zero. Nothing if the clauses
// and classes are too many.
std::optional<Scorecard> refit(const Clauses& clauses, const Samples& samples, Outcome outcome,
                               std::span<const double> weights, std::uint64_t seed);

}  // namespace fsee
