// A test of adding a term, with a robust (sandwich) variance in place of the model's.
#pragma once

#include "fsee/terms/regression.hpp"

namespace fsee {

// Unlike the score test, this holds when errors are heteroscedastic, heavy-tailed or correlated
// within groups. Call `model.settle()` first. With groups it is a score test with a cluster-robust
// variance. That statistic cannot exceed the number of groups, so it would have no power on a short
// table of independent rows. Those get a jackknife Wald test, which needs a least-squares fit.
Significance sandwich_test(const Regression& model, const Term& term);

}  // namespace fsee
