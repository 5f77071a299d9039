// A table's target, and the scales on which a sum of terms can fit it.
#pragma once

#include "fsee/math/cholesky.hpp"
#include "fsee/terms/response.hpp"

namespace fsee {

enum class Scale : std::uint8_t {
  kClasses,
  kValues,
  kRanks,  // the logits of the values' ranks, which no outlier can dominate
};

struct Target {
  Outcome outcome;                 // classes, or bins
  std::span<const double> values;  // empty unless the target is a number
  bool real = false;               // whether `outcome` is bins of `values`
  std::span<const Row> groups;     // each row's subject, or empty

  // The most equations that a fit of this target has.
  size_t equations() const { return real ? 1 : std::max(1, outcome.classes - 1); }
};

void require_target(const Target& target, size_t rows);

// A target's numbers on a scale other than classes.
std::vector<double> numbers_on(const Target& target, Scale scale);

// If most rows have one value, such as a claim of zero, returns the other rows. Otherwise none.
std::vector<Row> rows_off_the_mode(std::span<const double> values);

Response response_of(const Table& table, const Target& target, Scale scale, std::vector<Row> rows);

// From the logits of a chain, by equation and row, the chance of each class, by place and row.
Matrix chances_of(const Matrix& logits);

}  // namespace fsee
