// Caches the inner products of single columns with the terms of a sum. In least squares the row
// weights never change, so retesting a column costs only its products with the new terms.
#pragma once

#include <map>

#include "fsee/math/cholesky.hpp"
#include "fsee/terms/term.hpp"

namespace fsee {

class KnownProducts {
 public:
  // One column's products, by the number of the term. Products not yet computed are empty.
  using Entry = std::vector<std::vector<double>>;

  explicit KnownProducts(const Variables& variables) : variables_(variables) {}

  // Sets the sum that `lacking` and `completed` refer to.
  void follow(const Sum& sum);
  // A column's entry, or null if the column is new and the cache is full.
  Entry* entry(ShapedFeature factor);

  // The terms missing from any entry. Threads may call this and `completed` on different entries.
  Sum lacking(std::span<Entry* const> entries) const;
  // Stores `products`, which are with the constant and the `lacking` terms, and returns the
  // products with the constant and the whole sum.
  Matrix completed(Entry& entry, const Sum& lacking, const Matrix& products) const;

 private:
  const Variables& variables_;
  std::map<Term, size_t> numbers_;
  std::vector<std::pair<Term, size_t>> sum_;
  std::map<ShapedFeature, Entry> entries_;
};

}  // namespace fsee
