// A test of adding a term to a regression whose rows are related.
#pragma once

#include "fsee/terms/rotated_fit.hpp"

namespace fsee {

// Under each kinship, a term must show in one view of the rows: their levels, their changes or, in
// a series, their swings. The last two remove what lasts, such as a subject's own level or a slow
// drift. So they find what the levels of few subjects, or of a slow series, cannot.
class RelatedTest {
 public:
  // `response` must have a relation, and outlive this.
  explicit RelatedTest(const Response& response);

  // The weakest of the kinships' tests. Each ends at its first view that passes the log p `bar`,
  // and the whole at the first kinship that misses it.
  Significance operator()(const Regression& model, const Term& term, double bar);

 private:
  // One view under one kinship. The vectors are by equation.
  struct Rotated {
    std::vector<Contrasts> contrasts;
    std::vector<RotatedFit> fits;  // of the model `sum`; empty until a test needs them
    Sum sum;

    void follow(const Regression& model);
  };

  const Relation& relation_;
  std::vector<std::vector<Rotated>> views_;  // by kinship
};

}  // namespace fsee
