// Proposes sets of columns that may matter only together, for the stepwise regression to test. They
// come from G tests or Tsetlin clauses, which see real columns cut into thirds or halves.
#pragma once

#include <functional>

#include "fsee/search/settings.hpp"
#include "fsee/terms/regression.hpp"

namespace fsee {

class InteractionProposer {
 public:
  // Tests column sets as interactions, which may change the model. True if a column was admitted.
  using Try = std::function<bool(const std::vector<Subset>&)>;

  InteractionProposer(const Variables& variables, Subset candidates,
                      const BoundarySettings& settings)
      : variables_(variables), candidates_(std::move(candidates)), settings_(settings) {}

  // Passes ever larger column sets to `attempt` until one is admitted. Returns whether one was.
  bool propose(const Regression& model, const Try& attempt);

  // The largest set size that the last `propose` searched in full, and the limit that stopped it.
  int order() const { return order_; }
  Limit limit() const { return limit_; }

 private:
  const Table& coarse(int parts);
  std::optional<Limit> barred(int order) const;
  double most_work(int order, bool has_terms) const;
  bool narrow(const Subset& set) const;
  std::vector<Subset> best_sets(const Partition& rows, const Subset& columns, int order);
  std::vector<Subset> clause_sets(const Regression& model);

  const Variables& variables_;
  Subset candidates_;  // in the order of the coarse tables' columns
  const BoundarySettings& settings_;
  std::map<int, Table> tables_;
  std::optional<std::vector<Subset>> clause_sets_;
  int order_ = 0;
  Limit limit_ = Limit::kClauses;
};

}  // namespace fsee
