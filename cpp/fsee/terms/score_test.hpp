// Tests of adding a term to a regression without refitting. Call `Regression::settle` first.
#pragma once

#include "fsee/terms/regression.hpp"

namespace fsee {

// Rao's score test of each of the distinct `terms`, with its basis residualised on the model's. A
// result's `expected` is its degrees of freedom.
std::vector<Significance> score_tests(const Regression& model, const Sum& terms, int threads);

// Score tests residualised only on each term's lower-order terms, so the cost does not grow with
// the model. Each statistic is at most that of `score_tests`, and near it for most interactions.
std::vector<Significance> screening_tests(const Regression& model, const Sum& terms, int threads);

// The score test of `term`, residualised on the model and on `first`.
Significance score_test_after(const Regression& model, const Term& first, const Term& term);

}  // namespace fsee
