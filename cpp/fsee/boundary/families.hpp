// Scored parent sets for one variable of a small Bayesian network.
#pragma once

#include <array>
#include <unordered_set>

#include "fsee/boundary/constants.hpp"
#include "fsee/count/packed.hpp"

namespace fsee {

using Nodes = std::uint64_t;  // a set of columns
inline constexpr int kMostNodes = 64;

inline Nodes node(int column) { return Nodes{1} << column; }
Subset members(Nodes nodes);

struct Family {
  Nodes parents;
  double score;  // the log of its prior times its marginal likelihood
};

// One node's scored parent sets. Only sets close to good ones are scored, as there are too many.
class Families {
 public:
  // `planes` holds the bit planes of every feature with at most `Table::kMaxNarrowArity` values.
  Families(const Table& table, const Planes& planes, int child);

  // Scores `parents` and each set with one more parent. Returns false if that was done before.
  bool extend(Nodes parents);

  // The scored parent sets, best first. Never empty.
  const std::vector<Family>& pool() const { return pool_; }

 private:
  // For each parent configuration, the child has a Dirichlet prior of concentration a, centred on
  // its marginal. The likelihood is prod_y (a_y)^(n_y) / (a)^(n) in rising factorials, for counts
  // n_y of its values y. Averaging over a suits both near-deterministic tables and weak effects.
  static constexpr size_t kPriors = boundary::kConcentrations.size();
  using Likelihoods = std::array<double, kPriors>;

  // ln of a (a + 1) ... (a + n - 1)
  struct Rising {
    explicit Rising(double a);
    double operator()(Row n) const;
    double start;
    std::vector<double> tabled{0};
  };

  void add_count(Likelihoods& sums, size_t outcome, Row count) const;
  void add_cell(Likelihoods& sums, Row size) const;
  Likelihoods likelihoods(const Partition& rows) const;
  Likelihoods likelihoods(const Partition& rows, const PackedRows& packed, size_t place) const;
  double score(Nodes parents, const Likelihoods& likelihoods) const;

  const Table& table_;
  const Planes& planes_;
  int child_;
  Partition rows_;
  std::vector<Rising> rising_;  // by child value, with the cell total last; then by concentration
  std::vector<Family> pool_;
  std::unordered_set<Nodes> pooled_, extended_;
};

}  // namespace fsee
