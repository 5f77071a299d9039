// Computes candidate terms' score vectors and Fisher information at a fitted model, for testing.
#pragma once

#include "fsee/terms/newton.hpp"

namespace fsee {

// A candidate term's score vector and Gram matrices, summed over one regression equation's rows.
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

// Fills in each term's moments at `fit`. `model` is the fit's basis, or empty to skip `cross`.
// `filled`, if any, is told of each strip of rows once the panel holds them.
void accumulate(const EquationFit& fit, Panel& panel, Strips model, std::span<Moments> terms,
                const std::function<void(std::span<const Row>)>& filled = {});

// Residualises a term's information and score on the model. Returns the information's Cholesky
// factor, and whitens the score by it. `cross` is left whitened by the model's Hessian.
Cholesky residualise(const EquationFit& fit, bool logistic, Moments& term);

}  // namespace fsee
