// The score and information of candidate terms at a fit, from which the terms are tested.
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
  Matrix gram, cross;  // weighted products of `basis` with itself, and with the model's basis
};

// `model` is the basis of `fit`, or is empty if `cross` is not wanted.
void accumulate(const EquationFit& fit, Panel& panel, Strips model, std::span<Moments> terms);

// Residualises a term's information and score on the model. Returns the information's factor, and
// whitens the score by that factor. `cross` is left whitened by the model's Hessian.
Cholesky residualise(const EquationFit& fit, bool logistic, Moments& term);

}  // namespace fsee
