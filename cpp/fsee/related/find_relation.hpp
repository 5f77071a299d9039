// Finds how a table's rows are related: as subjects, as batches or as a series in time.
//
// A test is overstated only where both a column and the errors are alike in related rows. So the
// columns propose kinships (units.hpp, order.hpp), and a pilot fit's errors confirm them.
#pragma once

#include "fsee/terms/target.hpp"

namespace fsee {

// What the user has said of the rows. Each span is by row, or is empty.
struct GivenRelation {
  std::span<const Row> groups;
  std::span<const double> times;
  Subset clocks;  // columns that may be times, such as dates
  bool searches = true;
};

struct FoundRelation {
  Relation relation;
  Subset names;  // the columns that only name subjects, and so cannot predict for new ones
};

FoundRelation find_relation(const Table& table, const Target& target, const Subset& features,
                            const GivenRelation& given);

// Whether one of `features` is significant alone, if the rows are independent.
bool any_predicts(const Table& table, const Target& target, const Subset& features);

}  // namespace fsee
