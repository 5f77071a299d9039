// A test of adding a term that does not trust the model's own variances.
#pragma once

#include "fsee/terms/regression.hpp"

namespace fsee {

// A Wald test with the jackknife's variance, leaving out a row or a group at a time. Unlike the
// score test, it holds when errors are uneven or heavy-tailed, or are shared within groups.
Significance sandwich_test(const Regression& model, const Term& term);

}  // namespace fsee
