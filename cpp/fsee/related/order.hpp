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

// By row, its stretch of the series. Each class has stretches of its own if the rows are sorted by
// it.
std::vector<Row> stretches_of(const Kinship& series, Outcome classes);

}  // namespace fsee
