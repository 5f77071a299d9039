// The exploration targets of LearnAndSelect, which is Algorithm 2 of FS-EE (Guo and Brunskill):
// every joint value of every subset of 2K features, with every action.
//
// The algorithm's loop takes a step of the environment at a time, so it is in Python:
// `_learn_and_select` in python/fsee/agents/_fsee.py. It plans for one target with rmax.hpp, and
// when the loop is stuck it eliminates features with superset_test.hpp.
#pragma once

#include <optional>

#include "fsee/count/cell_counts.hpp"
#include "fsee/data/log.hpp"

namespace fsee {

struct ExplorationTarget {
  Subset features;
  std::vector<Code> values;
  int action;
  size_t number;  // the target's index in its `Coverage`
};

// Counts visits to exploration targets. A target is open until it has `m` visits, or is given up.
class Coverage {
 public:
  // A target is an action and values for `size` of `features`. The log must outlive this.
  Coverage(const Log& log, const Subset& features, size_t size, Row m, double memory_budget);

  // Counts the log's new steps, and returns whether any visited an open target.
  bool catch_up();
  std::optional<ExplorationTarget> first_open();
  void give_up(const ExplorationTarget& target);
  // Gives up the targets that read a feature outside `features`.
  void shrink_to(const Subset& features);

 private:
  bool is_open(size_t target) const { return counts_.visits(target) < m_ && !given_up_[target]; }

  const Log& log_;
  Row m_;
  CellCounts counts_;  // a cell for each target; each scope is a subset and then the action
  std::vector<bool> given_up_;
  size_t counted_ = 0;
  size_t closed_ = 0;  // all targets before this one are closed
};

}  // namespace fsee
