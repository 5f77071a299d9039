// A test of adding a term, with a robust (sandwich) variance in place of the model's.
#pragma once

#include "fsee/terms/regression.hpp"

namespace fsee {

// The jackknife Wald test of adding `term` to a least-squares fit. It stays valid under
// heteroscedastic or heavy-tailed errors. Call `model.settle()` first.
Significance sandwich_test(const Regression& model, const Term& term);

}  // namespace fsee
