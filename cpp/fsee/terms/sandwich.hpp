// A test of adding a term that does not trust the model's own variances.
#pragma once

#include "fsee/terms/regression.hpp"

namespace fsee {

// Unlike the score test, it holds when errors are uneven or heavy-tailed, or are shared within
// groups. The model must be settled.
//
// With groups it is a score test whose variance comes from the groups' own scores. That cannot pass
// the number of groups, which would leave a short table of rows no power. So rows, which must be
// fitted by least squares, get a Wald test with the jackknife's variance.
Significance sandwich_test(const Regression& model, const Term& term);

}  // namespace fsee
