// A regression's response. A numeric target gives one least-squares equation. Classes give
// continuation-ratio logits, each class against all rarer ones, whose test statistics add up.
#pragma once

#include "fsee/data/relation.hpp"
#include "fsee/data/table.hpp"

namespace fsee {

struct Equation {
  std::vector<Row> rows;  // ascending
  std::vector<Strip> y;   // the response: standardised, or 0 and 1 if logistic

  std::span<const Row> rows_of(size_t strip) const {
    const size_t first = strip * kStripRows;
    return std::span(rows).subspan(first, std::min(kStripRows, rows.size() - first));
  }
};

struct Response {
  // `values` or `outcome` has an entry for every table row. Only the ascending `rows` are fitted.
  static Response of_numbers(std::span<const double> values, std::vector<Row> rows);
  // `order` lists the classes, each to get a logit against all later ones; see `chain_order`.
  static Response of_classes(Outcome outcome, const Subset& order, std::vector<Row> rows);

  bool logistic = false;
  std::vector<Equation> equations;  // there is at least one
  double mean = 0, deviation = 1;   // of a numeric response, before standardising
  // A share of the response's variance that tests add to the error, to ignore smaller effects.
  double tolerance = 0;
  const Relation* relation = nullptr;  // of the table's rows; null if they are independent

  bool is_spread = false;  // whether it is the size of another fit's errors

  double rows() const { return static_cast<double>(equations[0].rows.size()); }
};

// The commonest `kMostClasses` classes that occur, commonest first; any others pool with the last.
// Ties are broken by a hash of each class's rows, so that renaming the classes changes nothing.
Subset chain_order(const Table& table, Outcome outcome);

// Rows 0 to count - 1, or an evenly scattered sample of `most` of them if there are more.
std::vector<Row> rows_up_to(size_t count, size_t most = kMaxRows);

}  // namespace fsee
