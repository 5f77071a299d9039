// What predicts one outcome of a step: a feature's next value, termination or the reward.
// Its two kinds are in table_predictor.hpp and sum_of_terms.hpp.
#pragma once

#include "fsee/model/factored_mdp.hpp"

namespace fsee {

// Where a small table applies: under `actions`, with a cell for each joint value of `scope`.
struct Domain {
  std::vector<int> actions;
  Subset scope;
};

// The data behind one small table, from which a planner judges how far to trust it.
struct Support {
  Domain domain;
  std::span<const Row> visits;  // by cell; a view that goes on counting
  double accuracy = 1;          // the share of steps so far that gave their cell's commonest class
};

// The prediction for a state and an action is the sum of the factors in force under the action.
// A predictor follows one log, which must outlive it.
class Predictor {
 public:
  virtual ~Predictor() = default;

  // One for each factor.
  virtual std::vector<Domain> domains() const = 0;

  // Counts the log's next step. Returns the fewest visits among the cells that it fell into.
  virtual Row learn(size_t step) = 0;

  // Brings the factors up to date with the steps learned. They must be the same ones every time,
  // since only what has changed need be written.
  virtual void fit(std::span<Factor> factors) = 0;

  virtual std::vector<Support> supports() const = 0;
  // How many of the supports apply to any one step.
  virtual size_t terms() const = 0;
  // Of the last fit, summed over the steps.
  virtual double squared_error() const = 0;
};

}  // namespace fsee
