// Predicts a binary feature from a table over a few parents, with a noisy-OR over many weak ones.
//
// A table doubles with each parent, so it holds few of a fire's burning neighbours, and the effect
// of the others looks like chance. A noisy-OR needs one number for each.
#pragma once

#include <map>
#include <memory>

#include "fsee/model/predictor.hpp"

namespace fsee {

// The next value is `event` with chance 1 - exp(-r), where r is the `leak` plus the rates of the
// causes that hold.
struct NoisyOr {
  struct Cause {
    int feature;
    Code value;
    double rate;
  };

  Subset features() const { return sorted(mapped(causes, &Cause::feature)); }

  Code event = 1;
  double leak = 0;
  std::vector<Cause> causes;
};

// One group of actions' table, in which some cells have a noisy-OR in place of a constant chance.
struct CausedTable {
  // The features that the noisy-ORs read.
  Subset causes() const;

  Domain domain;
  std::map<size_t, NoisyOr> by_cell;
};

// As `next_value_table`, except in the cells with a noisy-OR, which later steps do not refit.
std::unique_ptr<Predictor> noisy_or_table(const Log& log, int feature,
                                          std::vector<CausedTable> groups);

}  // namespace fsee
