// Finds an order of the rows along which columns change slowly, as they do in time.
#pragma once

#include <optional>

#include "fsee/related/likeness.hpp"

namespace fsee {

struct Series {
  Kinship kinship;
  Subset slow;  // the columns that are alike in neighbouring rows, most alike first
};

// The rows by ascending `times`, with missing ones last. Ties keep their order.
std::vector<Row> order_of(std::span<const double> times);

// The rows in `order` as a series, or as one for each label of a column whose labels take turns.
// `clock` is the column that gave the order, or -1. An order that only sorts the rows, by the
// target or by other columns, has no slow columns.
Series series_along(const Table& table, const Target& target, const Subset& features,
                    std::vector<Row> order, int clock);

// Whether many rows are equal, in `features` or also in the target, and `order` has them all side
// by side. That is how a table of counts is expanded, whereas a series returns to earlier values.
bool lists_equal_rows_together(const Table& table, const Target& target, const Subset& features,
                               std::span<const Row> order);

// By row, its stretch of the series. Each class has stretches of its own if the rows are sorted by
// it.
std::vector<Row> stretches_of(const Kinship& series, Outcome classes);

}  // namespace fsee
