// Evaluates regression terms' basis functions on demand, 256 rows at a time. Memory then does not
// grow with rows times terms, and each 256-row strip is used while it is in the cache.
#pragma once

#include <deque>
#include <map>

#include "fsee/math/cholesky.hpp"
#include "fsee/terms/term.hpp"

namespace fsee {

using Basis = std::vector<const Strip*>;

class Panel {
 public:
  explicit Panel(const Variables& variables);
  Panel(const Panel&) = delete;  // a `Basis` points into its panel
  Panel& operator=(const Panel&) = delete;

  // Adds terms, and returns the buffers where `fill` writes their basis. Repeats share buffers.
  Basis add(const Sum& terms);
  // As `add`, with the constant 1 first.
  Basis add_with_constant(const Sum& terms);

  // Evaluates the basis on sorted `rows`. A `feature` >= 0 is held at its value in row `like`.
  void fill(std::span<const Row> rows, int feature = -1, Row like = 0);

 private:
  struct Product {
    const Strip *first, *second;
    Strip* out;
  };

  const Basis& basis_of(const Term& term);

  const Variables& variables_;
  Strip ones_;
  std::map<ShapedFeature, std::vector<Strip>> factors_;
  std::deque<Strip> product_strips_;
  std::vector<Product> products_;  // ordered so that a product's factors are computed first
  std::map<Term, Basis> bases_;
};

// Scratch space for basis functions multiplied by each row's weight.
class Weighted {
 public:
  Strips of(Strips basis, const Strip& weight, size_t rows);

 private:
  std::vector<Strip> strips_;
  Basis basis_;
};

// Adds a[i] . b[j] to out[i][j].
void add_products(Strips a, Strips b, size_t rows, Matrix& out);
// As `add_products`, for a symmetric result. Only the upper triangle is valid.
void add_upper_products(Strips a, Strips b, size_t rows, Matrix& out);
// Adds a[i] . b to out[i].
void add_products(Strips a, const Strip& b, size_t rows, std::span<double> out);

}  // namespace fsee
