// Caches the inner products of single columns with a regression's terms. In least squares the row
// weights never change, so retesting a column costs only its products with the new terms.
#pragma once

#include <map>

#include "fsee/math/cholesky.hpp"
#include "fsee/terms/term.hpp"

namespace fsee {

class KnownProducts {
 public:
  // One column's inner products with each term, by term number; empty where not yet computed.
  using Entry = std::vector<std::vector<double>>;

  explicit KnownProducts(const Variables& variables) : variables_(variables) {}

  // Sets the current model, a list of terms, for later calls of `lacking` and `completed`.
  void follow(const Sum& sum);
  // A column's entry, or null if the column is new and the cache is full.
  Entry* entry(ShapedFeature factor);

  // The model's terms that any of `entries` lacks. Threads may call this on distinct entries.
  Sum lacking(std::span<Entry* const> entries) const;
  // Caches `products`, a column's inner products with the intercept and the `lacking` terms, and
  // returns those with the intercept and all the model's terms. Thread-safe on distinct entries.
  Matrix completed(Entry& entry, const Sum& lacking, const Matrix& products) const;

 private:
  const Variables& variables_;
  std::map<Term, size_t> numbers_;
  std::vector<std::pair<Term, size_t>> sum_;
  std::map<ShapedFeature, Entry> entries_;
};

}  // namespace fsee
