// A table's target, and the scales on which a regression can fit it.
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
  Outcome outcome;                     // each row's class, or its bin of a numeric target
  std::span<const double> values;      // empty unless the target is a number
  bool real = false;                   // whether `outcome` is bins of `values`
  const Relation* relation = nullptr;  // null if the rows are independent

  // The most regressions that fitting this target takes: one, or a logit for each class but one.
  size_t equations() const { return real ? 1 : std::max(1, outcome.classes - 1); }
};

void require_target(const Target& target, size_t rows);

// A numeric target's values as they are, or the logits of their ranks, as `scale` says.
std::vector<double> numbers_on(const Target& target, Scale scale);

// If most rows have one value, as in zero-inflated data, returns the other rows. Otherwise none.
std::vector<Row> rows_off_the_mode(std::span<const double> values);

Response response_of(const Table& table, const Target& target, Scale scale, std::vector<Row> rows);

// Turns logits of each class against all later ones into probabilities. Both are [class][row].
Matrix chances_of(const Matrix& logits);

}  // namespace fsee
