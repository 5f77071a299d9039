// Finds subjects that no one column marks. Each function gives every row a number for its subject,
// or nothing if it finds none.
#pragma once

#include "fsee/related/likeness.hpp"

namespace fsee {

// Subjects with many traits of few values each, such as sex and region. Together the traits take
// far fewer values than they could, and nearly each of those recurs.
std::vector<Row> profiles_of(const Table& table, const Subset& features);

// Subjects that a panel lists in the same order in each period. `periods` are by row, and `order`
// lists the rows by period.
std::vector<Row> places_in_periods(const Table& table, const Subset& features,
                                   const Compared& periods, std::span<const Row> order);

}  // namespace fsee
