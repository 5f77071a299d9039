// How far a set of columns departs from its smaller sets, in the mean of some scores such as
// residuals. For a pair, that is the departure from the additive model.
#pragma once

#include "fsee/count/significance.hpp"

namespace fsee {

// A table whose sets are tested on their complete cases, within each joint value of `given`.
struct Study {
  const Table& table;
  std::vector<int> missing;  // each feature's code for a missing value, or -1
  Subset given;

  void validate() const;
};

struct Scores {
  // Standardises `raw`, which has a value for each of the ascending `scored` rows.
  Scores(std::span<const Row> scored, std::span<const double> raw);

  std::vector<Row> rows;
  std::vector<float> values;
  double skew = 0;  // a third of the skewness
};

// Tests sets from their tables of rows and scores. It keeps scratch space, so each thread needs
// one.
class Departures {
 public:
  Departures(const Study& study, const Scores& scores) : study_(study), scores_(scores) {}

  // The test of every cell, and, unless columns are given, that of the product of the codes.
  // `expected` is the degrees of freedom.
  std::array<Significance, 2> of(const Subset& set);

 private:
  Row number_cells(const Subset& features, std::span<const Row> rows,
                   std::vector<Row>& cells) const;
  void tabulate(const Subset& set);
  double find_margins(const Subset& set);
  void backfit(std::vector<double>& sums);

  const Study& study_;
  const Scores& scores_;
  std::vector<Row> cells_;
  std::vector<Row> examples_;  // by complete cell: one of its rows
  std::vector<double> sizes_, sums_;
  struct Margin {
    std::vector<Row> of_cell;
    std::vector<double> sizes, sums;
  };
  std::vector<Margin> margins_;  // one for each feature left out of the set
};

}  // namespace fsee
