// Least squares for a sum of small lookup tables (terms), each indexed by a few discrete columns.
#pragma once

#include <map>
#include <unordered_map>

#include "fsee/data/table.hpp"
#include "fsee/model/term_sets.hpp"

namespace fsee {

// Fits from the co-occurrence counts of cells, so the solve does not grow with the rows. The counts
// are cached, so a trial of one more term counts only that term's cells.
class AdditiveFit {
 public:
  using Terms = fsee::Terms;  // unlike elsewhere, may be unsorted and contain each other

  struct Fit {
    // Indexed by term, then cell. A prediction is `mean` plus the row's cell's value in each term.
    std::vector<std::vector<double>> values;
    double mean = 0;
    double squared_error = 0;
    std::vector<double> filled;  // by term, the share of its cells that hold rows
  };

  // Overlapping terms leave the solution undetermined. `kSmallest` spreads an effect evenly among
  // the terms that could hold it, for predictions. `kAny` suits a search, which reads only errors.
  enum class Values : std::uint8_t { kSmallest, kAny };

  explicit AdditiveFit(const Table& table, Values wanted = Values::kSmallest)
      : table_(table), wanted_(wanted) {}
  AdditiveFit(const AdditiveFit&) = delete;  // cached terms hold pointers to each other
  AdditiveFit& operator=(const AdditiveFit&) = delete;

  // Fits all the rows so far. `targets` may only have grown since the last call.
  Fit fit(const Terms& terms, std::span<const double> targets);
  // Fits `r.applied(terms)` for each reduction r. `reductions` must follow the order of `terms`.
  std::vector<Fit> fit_reductions(const Terms& terms, const std::vector<Reduction>& reductions,
                                  std::span<const double> targets);
  std::vector<double> residuals(const Terms& terms, const Fit& fit,
                                std::span<const double> targets);
  // Frees the cached counts of every term that is not in `terms`.
  void keep_only(const Terms& terms);

 private:
  // How often each cell of one term occurs with each cell of another.
  struct Overlap {
    struct Entry {
      Row first, second;
      double count;
    };
    std::vector<Entry> entries;
    std::vector<Row> places;  // a hash table of 1 + each index in `entries`; empty if dense
    size_t rows = 0;

    // The entry for a pair of cells, found through the hash table `places`; added if missing.
    Entry& sparse_entry(Row first, Row second);
  };
  struct Term {
    std::vector<Row> cell;  // the cell that each row falls in
    std::vector<double> counts, sums;
    std::unordered_map<const Term*, Overlap> overlaps;  // co-occurrences with each later term

    double filled() const;
  };
  class OffDiagonal;
  class Direct;

  void take_in(std::span<const double> targets);
  bool may_solve_directly(const Terms& terms) const;
  Fit iterated(const Terms& terms, std::span<const double> targets);
  Term& term(const Subset& scope, std::span<const double> targets);
  const Overlap& overlap(Term& first, const Term& second) const;

  const Table& table_;
  Values wanted_;
  std::map<Subset, Term> terms_;
  // Each target has the first target subtracted, so that a large offset does not cost precision.
  double sum_ = 0, sum_of_squares_ = 0;
  size_t rows_ = 0;
};

}  // namespace fsee
