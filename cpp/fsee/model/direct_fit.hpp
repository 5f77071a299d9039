// Solves a sum of small tables, and all its reductions at once, from the dense normal equations.
#pragma once

#include "fsee/model/additive.hpp"
#include "fsee/model/normal_equations.hpp"

namespace fsee {

// The unknowns are the cells that hold rows, less each term's commonest cell, its baseline.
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
  // Solves term t's own equations with the term replaced by its parts, which are put in `parts`.
  NormalEquations::Solution reduced(size_t t, const NormalEquations& own, const Subset& omitted,
                                    std::vector<Part>& parts) const;
  Fit fit_of(const NormalEquations::Solution& solution) const;

  AdditiveFit& owner_;
  const Terms& terms_;
  double offset_;  // the first target, which the owner's sums leave out
  std::vector<Term*> counted_;
  std::vector<size_t> baselines_, starts_{0};  // by term: its baseline, and its first unknown
  std::vector<double> filled_;
  std::vector<size_t> cells_;  // by unknown: its cell in its term
  std::vector<double> counts_;
};

}  // namespace fsee
