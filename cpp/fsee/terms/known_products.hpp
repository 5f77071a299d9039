// Inner products of single columns with the terms of a sum. Least squares weighs all rows alike, so
// they hold while the sum changes, and testing a column again costs only the terms that are new.
#pragma once

#include <map>

#include "fsee/math/cholesky.hpp"
#include "fsee/terms/term.hpp"

namespace fsee {

class KnownProducts {
 public:
  // One column's products, by the number of the term. Those that are not known are empty.
  using Entry = std::vector<std::vector<double>>;

  explicit KnownProducts(const Variables& variables) : variables_(variables) {}

  // Sets the sum that the calls below are about.
  void follow(const Sum& sum);
  // Null once too many columns have one.
  Entry* entry(ShapedFeature factor);

  // Threads may call these two at once, on different entries.
  Sum lacking(std::span<Entry* const> entries) const;
  // Takes the products with the constant and the terms that were `lacking`, and gives them for the
  // constant and the whole sum.
  Matrix completed(Entry& entry, const Sum& lacking, const Matrix& products) const;

 private:
  const Variables& variables_;
  std::map<Term, size_t> numbers_;
  std::vector<std::pair<Term, size_t>> sum_;
  std::map<ShapedFeature, Entry> entries_;
};

}  // namespace fsee
