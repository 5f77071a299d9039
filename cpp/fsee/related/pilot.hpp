// A quick fit that takes the rows to be independent. Its errors show whether they are.
#pragma once

#include "fsee/terms/regression.hpp"
#include "fsee/terms/sample.hpp"

namespace fsee {

class Pilot {
 public:
  // Fits the ascending `rows` with up to `most` of the `features`.
  Pilot(const Table& table, const Target& target, Subset features, std::vector<Row> rows,
        size_t most);

  const std::vector<Row>& rows() const { return rows_; }
  // The features that the fit kept.
  Subset kept() const;

  // How many times `kinship` could overstate the evidence for a trait of its units or, in a series,
  // for one of the columns `slow`. It is 1 unless the errors are significantly alike.
  double design_effect(const Kinship& kinship, const Subset& slow) const;
  // Whether errors are alike in neighbours of `chains` that `units` parts, and so cannot explain.
  bool links_across(const Chains& chains, const Chains& units) const;

 private:
  Subset features_;
  std::vector<Row> rows_;
  Sample sample_;
  Variables variables_;
  Response response_;
  Regression model_;
};

// A sample of the rows for a pilot fit, ascending: the first rows of some chains, or of all.
std::vector<Row> pilot_rows(const Chains& chains);

}  // namespace fsee
