// Finds columns whose equal values mark rows of one unit, such as a patient, a site or a batch.
#pragma once

#include "fsee/related/likeness.hpp"

namespace fsee {

// The likeliest kinships of units, likeliest first. A column marks units if other `features` are
// more alike in rows that share its value than in rows of the next value, as no smooth dependence
// would make them. Each unit's rows are as `order` lists them.
std::vector<Kinship> possible_units(const Table& table, const Target& target,
                                    const Subset& features, std::span<const Row> order);

// The columns of labels that name the `subjects`: each has a label of its own for most of them.
Subset names_of(const Table& table, const Subset& features, const Chains& subjects);

}  // namespace fsee
