// What a sum of terms predicts. A number is one least-squares equation. Classes are a chain of
// logits, commonest first, each against all rarer ones; their likelihoods multiply, so statistics
// and degrees of freedom add along the chain.
#pragma once

#include "fsee/data/table.hpp"

namespace fsee {

struct Equation {
  std::vector<Row> rows;  // ascending
  std::vector<Strip> y;   // standardised, or 0 and 1

  std::span<const Row> rows_of(size_t strip) const {
    const size_t first = strip * kStripRows;
    return std::span(rows).subspan(first, std::min(kStripRows, rows.size() - first));
  }
};

struct Response {
  // `values` and `outcome` cover the whole table, and `rows`, ascending, are those to fit.
  static Response of_numbers(std::span<const double> values, std::vector<Row> rows);
  // `order` lists the classes for the chain; see `chain_order`.
  static Response of_classes(Outcome outcome, const Subset& order, std::vector<Row> rows);

  bool logistic = false;
  std::vector<Equation> equations;  // there is at least one
  double mean = 0, deviation = 1;   // of numbers
  // A share of the variance of numbers that tests add to the error, so as not to chase what is
  // less.
  double tolerance = 0;
  // For each row of the table, the subject that it is about. Empty if rows are independent.
  std::span<const Row> groups;

  double rows() const { return static_cast<double>(equations[0].rows.size()); }
};

// The classes that occur, commonest first. Equal ones go by the contents of their rows, so that the
// chain does not depend on how they are labelled. Those left out share the last one's place.
Subset chain_order(const Table& table, Outcome outcome);

// Rows 0 to count - 1 or, if they are more than `most`, that many of them, scattered evenly.
std::vector<Row> rows_up_to(size_t count, size_t most = kMaxRows);

}  // namespace fsee
