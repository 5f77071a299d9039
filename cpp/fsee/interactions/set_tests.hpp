// Tests of a set's interaction, given its parts and a null model, on the set's complete cases. A
// set is tested in each of its shapes, and its p is the least of theirs times their number.
#pragma once

#include "fsee/interactions/null_model.hpp"

namespace fsee {

// The rows in which every column of `set` is known, for each joint value of the given columns.
std::vector<std::vector<Row>> complete_cases(const Study& study, const Subset& set);

// Score tests, which need no refit and ignore the given columns' strata. Each set has the test of
// its best shape, and that of its first shape alone.
using ScoreTest = std::array<Significance, 2>;
std::vector<ScoreTest> score_sets(const NullModel& model, const std::vector<Subset>& sets);

// The test by refitting, which a set that is far from the log p `bar` is spared. If it passes, it
// must also pass the tests that assume less. Nothing if the set is too wide to fit.
std::optional<Significance> test_set(const NullModel& model, const Subset& set, double bar);

struct EffectSize {
  double estimate, error;
};

// The coefficient of the product of the columns' values, in the target's units or log odds. Nothing
// if a column's values have no order, or if there are over two classes.
std::optional<EffectSize> effect_of(NullModel& model, const Subset& set);

// The basis functions of `terms`, after a constant if asked, for each stratum of rows in turn. Each
// is a row of the result, and is zero outside its stratum.
Matrix basis_of(const NullModel& model, const Sum& terms, bool constant,
                const std::vector<std::vector<Row>>& strata);

}  // namespace fsee
