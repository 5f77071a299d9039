// The sums over rows from which a term is tested against a fit.
#pragma once

#include "fsee/terms/newton.hpp"

namespace fsee {

// One term's sums over the rows of an equation.
struct Moments {
  Moments(Basis functions, size_t model_width)
      : basis(std::move(functions)),
        score(basis.size()),
        gram(basis.size(), basis.size()),
        cross(basis.size(), model_width) {}

  Basis basis;
  std::vector<double> score;
  Matrix gram, cross;  // with itself, and with the model
};

// `model` is the basis of `fit`, or is empty if `cross` is not wanted.
void accumulate(const EquationFit& fit, Panel& panel, Strips model, std::span<Moments> terms);

// Takes the model's part out of a term's information, which is returned, and out of its score,
// which is whitened by it. `cross` is left whitened by the model's Hessian.
Cholesky residualise(const EquationFit& fit, bool logistic, Moments& term);

}  // namespace fsee
