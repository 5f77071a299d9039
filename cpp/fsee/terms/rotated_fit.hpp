// A fitted equation among the contrasts of related rows (contrasts.hpp), for testing new terms.
#pragma once

#include "fsee/count/significance.hpp"
#include "fsee/terms/contrasts.hpp"
#include "fsee/terms/regression.hpp"

namespace fsee {

// What a test takes its variance from.
enum class Doubted : std::uint8_t {
  kErrors,        // the errors that the terms leave, which may wander without bound
  kSteadyErrors,  // the same, but they keep near their mean, and cannot be most of the outcome
  kTerms,         // what the errors leave of the terms
};

// `contrasts` are of the rows of `fit`, an equation of `model`. They and the model's variables and
// response must outlive this.
class RotatedFit {
 public:
  RotatedFit(const Regression& model, const EquationFit& fit, const Contrasts& contrasts);

  // Moves on to `fit`, a least-squares fit whose terms span the last one's and `added`.
  void extend(const EquationFit& fit, const Sum& added);

  Significance test(const Sum& terms, Doubted doubted) const;

  // By band: the errors' sum of squares, and the degrees of freedom that the model spent.
  std::vector<double> energies() const { return contrasts_.energies(errors_); }
  std::vector<double> leverages() const { return contrasts_.sums(leverages_); }

 private:
  // The rotated basis functions of `terms`; after the constant, if `whole`.
  std::vector<Floats> columns_of(const Sum& terms, bool whole) const;
  void add_basis(std::vector<Floats> columns, const EquationFit& fit);

  const Variables& variables_;
  const Equation& equation_;
  const Contrasts& contrasts_;
  size_t rows_;
  Floats scales_;              // by row, the error's standard deviation, up to a constant
  std::vector<Floats> basis_;  // orthonormal
  Floats errors_;
  Floats leverages_;
};

}  // namespace fsee
