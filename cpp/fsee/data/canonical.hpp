// Orders and fingerprints that depend on a table's contents, not on the order of rows or columns.
// A random search that starts from them gives one result however the table is shuffled.
#pragma once

#include "fsee/data/table.hpp"

namespace fsee {

// A hash that two columns share only if one relabels the other, but for a 2^-64 chance.
std::uint64_t fingerprint(Outcome column);

// A sample of a table in canonical order: the columns of `features`, then the outcome.
struct Extract {
  Subset features;  // the original feature number of each column
  Table table;

  // The original feature numbers of some `columns` of `table`, distinct and ascending.
  Subset features_of(const Subset& columns) const;
};

// Takes a random sample of at most `most_rows` of the usable rows, in a random order.
Extract extract(const Table& table, Outcome outcome, Subset features, std::vector<Row> usable,
                size_t most_rows, std::uint64_t seed);

}  // namespace fsee
