// The basis functions of some terms, for 256 rows at a time. They are computed as they are needed,
// so memory does not grow with rows times terms, and each strip is used while it is in the cache.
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
  Panel(const Panel&) = delete;  // bases point into it
  Panel& operator=(const Panel&) = delete;

  // Where `fill` will put the functions of these terms. Terms that were added before share theirs.
  Basis add(const Sum& terms);
  // The same, after the constant 1.
  Basis add_with_constant(const Sum& terms);

  // Rows must not descend.
  void fill(std::span<const Row> rows);
  // The same, as if every row had the value of `feature` that row `like` has.
  void fill(std::span<const Row> rows, int feature, Row like);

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
  std::vector<Product> products_;  // each after those that it reads
  std::map<Term, Basis> bases_;
};

// A basis times the rows' weights.
class Weighted {
 public:
  Strips of(Strips basis, const Strip& weight, size_t rows);

 private:
  std::vector<Strip> strips_;
  Basis basis_;
};

// Adds a[i] . b[j] to out[i][j].
void add_products(Strips a, Strips b, size_t rows, Matrix& out);
// The same for a symmetric result, of which only the upper triangle is of use.
void add_upper_products(Strips a, Strips b, size_t rows, Matrix& out);
// Adds a[i] . b to out[i].
void add_products(Strips a, const Strip& b, size_t rows, std::span<double> out);

}  // namespace fsee
