// Warnings that come from how well rows agree on the target when they agree on one column.
#pragma once

#include "fsee/terms/target.hpp"
#include "fsee/terms/variable.hpp"

namespace fsee {

// Those of `features` that all but fix the target by themselves.
Subset likely_leaks(const Table& table, const Target& target, const Subset& features);

// Those whose values seem to stand for subjects that were seen several times: there are many, and
// rows of one value agree far better than rows of neighbouring values. Most values first.
Subset likely_subjects(const Table& table, const Variables& variables, const Target& target,
                       const Subset& features);

}  // namespace fsee
