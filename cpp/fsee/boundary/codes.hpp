// Finds columns of whole numbers that are codes, such as store numbers, and not amounts.
#pragma once

#include "fsee/boundary/boundary.hpp"

namespace fsee {

// Those of `features` whose values, read as labels, explain what the model of `found` leaves at the
// level `alpha`, and add at least half as much as the column explains in that model.
Subset likely_codes(const Table& table, const Variables& variables, const Target& target,
                    const Boundary& found, Subset features, double alpha);

}  // namespace fsee
