// The model against which sets of columns are tested: covariates, and the sets found so far.
#pragma once

#include <memory>

#include "fsee/interactions/departure.hpp"
#include "fsee/terms/regression.hpp"
#include "fsee/terms/target.hpp"

namespace fsee {

class NullModel {
 public:
  // What `study` and `target` view must outlive this. A real target is fitted by least squares, and
  // any other by logits. The covariates are the `columns` of the table, and `others`, which have a
  // value for each row. An interaction of real columns gets about one knot for each of `bins`.
  NullModel(Study study, const Target& target, const Subset& columns,
            const std::vector<std::span<const double>>& others, int bins, int threads);
  NullModel(const NullModel&) = delete;  // the fits point into this object
  NullModel& operator=(const NullModel&) = delete;

  // Adds and removes sets' interactions, with all their parts. A set that is too wide adds nothing.
  void change(const std::vector<Subset>& added, const std::vector<Subset>& removed);

  const Study& study() const { return study_; }
  const Target& target() const { return target_; }
  const Variables& variables() const { return variables_; }
  const Subset& covariates() const { return covariates_; }
  int threads() const { return threads_; }
  // Holds a derived variable until the next call, and returns its number.
  int set_scratch(Variable variable) { return variables_.set_scratch(std::move(variable)); }

  // The fit of the classes or, for a real target, of the normal scores of its residuals.
  const Regression& fit() const { return *fit_; }  // NOLINT(*-unchecked-optional-access)
  // The share of the target's variance or deviance that the model leaves; 0 if it is exact.
  double unexplained() const;
  // The residuals of each equation of `fit`.
  std::vector<Scores> scores() const;
  // The target in some rows. If it is real, `normal` gives the normal scores of its residuals, and
  // otherwise it has its own values, with the wild ones cut back.
  Response response(std::vector<Row> rows, bool normal) const;

  // The target in some rows, with only those values cut back that are wild under the terms `sum`.
  Response response_under(const Sum& sum, std::vector<Row> rows) const;

  // The terms by which a set is tested: the product of its columns, then ever freer shapes. None if
  // even the first is too wide to fit.
  Sum tested_terms(const Subset& set) const;
  // `sum`, with a curve for each column of `set` and the lower-order parts of its tested terms.
  Sum with_parts(Sum sum, const Subset& set) const;
  // `sum` with a curve for `feature`, or an indicator for each of its values.
  Sum with_curve(Sum sum, int feature, size_t most_pieces = SIZE_MAX) const;

 private:
  Sum terms() const;
  void refit();
  std::vector<double> cut_back_wild_values(const Regression& plain,
                                           std::vector<double>& values) const;

  Study study_;
  Target target_;
  Variables variables_;
  Shape smooth_;
  int threads_;
  Subset covariates_;
  Sum fixed_;
  std::vector<Subset> sets_;
  Response plain_, normal_;
  std::vector<double> tamed_values_, normal_scores_;
  std::optional<Regression> plain_fit_, fit_;
  double constant_deviance_ = 0;
};

}  // namespace fsee
