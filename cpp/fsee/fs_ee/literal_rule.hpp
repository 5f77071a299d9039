// FS-EE's own rule for the superset test: a superset refutes a parent set if one of its cells has m
// rows, and gives some outcome a share more than epsilon from that in the parent set's cell.
#pragma once

#include "fsee/count/sweep.hpp"

namespace fsee {

// The shares of the outcomes in the parent sets' cells, from which a superset's cell may depart.
class LiteralRule {
 public:
  // For one parent set, whose cells are the strata of `given`.
  LiteralRule(const Partition& given, Row m, double epsilon);

  // For many parent sets at once, after construction from unstratified rows: a cell then departs if
  // it is far from any well-filled cell of any of them. `cells` is the rows split by one more.
  void compare_also_with(const Partition& cells);

  // Whether any cell of `refined`, a refinement of the rows given at construction, departs.
  bool departs(const Partition& refined) const;

  // The subsets of `features` that split `given` into a cell that departs. The search ends early
  // once it has found `settings.top` of them.
  std::vector<Subset> departing(const Table& table, const Partition& given, const Subset& features,
                                SweepSettings settings) const;

 private:
  class Scorer;
  struct Shares {
    Code outcome;
    double lowest, highest;
  };

  bool departs(const Shares& shares, Row rows, Row total) const {
    const double share = static_cast<double>(rows) / total;
    return share - shares.lowest > epsilon_ || shares.highest - share > epsilon_;
  }

  Row m_;
  double epsilon_;
  std::vector<std::vector<Shares>> by_stratum_;
};

}  // namespace fsee
