// Fits a sum of small tables, or many simplifications of it, from one set of normal equations.
#pragma once

#include "fsee/model/additive.hpp"
#include "fsee/model/normal_equations.hpp"

namespace fsee {

// Least squares with a coefficient for each non-empty cell but each term's commonest (baseline).
class AdditiveFit::Direct {
 public:
  // Brings the terms' counts in `owner` up to date.
  Direct(AdditiveFit& owner, const Terms& terms, std::span<const double> targets);

  size_t unknowns() const { return cells_.size(); }
  Fit fit() const;
  std::vector<Fit> fit_reductions(const std::vector<Reduction>& reductions) const;

 private:
  // A term without one of its columns.
  struct Part {
    Subset scope;
    std::vector<double> values;
    double filled;
  };

  NormalEquations equations() const;
  // Solves term t's equations, `own`, with t replaced by `parts`: t less each `omitted` column.
  NormalEquations::Solution reduced(size_t t, const NormalEquations& own, const Subset& omitted,
                                    std::vector<Part>& parts) const;
  Fit fit_of(const NormalEquations::Solution& solution) const;

  AdditiveFit& owner_;
  const Terms& terms_;
  double offset_;  // the first target, which `owner_` subtracts from every target
  std::vector<Term*> counted_;
  std::vector<size_t> baselines_, starts_{0};  // by term: commonest cell; first unknown
  std::vector<double> filled_;
  std::vector<size_t> cells_;  // by unknown: its cell in its term
  std::vector<double> counts_;
};

}  // namespace fsee
